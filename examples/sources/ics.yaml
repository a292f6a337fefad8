# Prepares you for each meeting that you have not declined. CALENDAR_URL is the calendar's secret iCal address.
sources:
  meetings:
    type: ics
    url: "${CALENDAR_URL}"
    email: "${MY_EMAIL}"
triggers:
  - name: meeting_prep
    type: calendar
    source: meetings
    routine: pre_meeting
    before: 15m
