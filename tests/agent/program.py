"""A stand-in for a command-line agent. It logs what it was given, and does as its prompt says."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

prompt = sys.stdin.read()
with Path("calls.jsonl").open("a", encoding="utf-8") as log:
    print(json.dumps({"arguments": sys.argv[1:], "prompt": prompt, "variables": dict(os.environ)}), file=log)

if "Hang" in prompt:
    child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])
    Path("child.pid").write_text(str(child.pid))
    time.sleep(60)
elif "Crash" in prompt:
    sys.exit("no login")
elif "Plain" in prompt:
    print("Just words.")
else:
    print("working…")
    print(json.dumps({"result": "Tidied.", "total_cost_usd": 3 if "Spend" in prompt else 0.02, "session_id": "s-1"}))
