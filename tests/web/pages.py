"""A page as a person reads it."""

from html.parser import HTMLParser


class Page(HTMLParser):
    """`text` is what it says, `fields` what its forms would send, and `tags` each element with its attributes."""

    def __init__(self, response):
        super().__init__()
        self.response, self.status, self.html = response, response.status_code, response.text
        self.tags, self.fields = [], {}
        self._words, self._area = [], None
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.tags.append((tag, attributes))
        if tag == "input" and "name" in attributes:
            self.fields[attributes["name"]] = attributes.get("value", "")
        if tag == "textarea":
            self._area = attributes["name"]
            self.fields[self._area] = ""

    def handle_data(self, data):
        self._words.append(data)
        if self._area:
            self.fields[self._area] += data

    def handle_endtag(self, tag):
        if tag == "textarea":
            self.fields[self._area], self._area = self.fields[self._area].removeprefix("\n"), None


def crawl(dashboard):
    """Every page that links lead to from the overview."""
    pages, waiting = {}, ["/"]
    while waiting:
        path = waiting.pop()
        if path not in pages and not path.endswith(".json"):
            pages[path] = page = dashboard.get(path)
            links = (each["href"].partition("#")[0] for tag, each in page.tags if tag == "a")
            waiting += [link for link in links if link.startswith("/")]
    return pages
