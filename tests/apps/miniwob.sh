#!/usr/bin/env bash
# The task pages of the miniwob package, on a free loopback port.
# Prints {"url":"http://127.0.0.1:PORT"}. Open /miniwob/TASK.html. Ground truth: WOB_RAW_REWARD_GLOBAL in the page.
set -euo pipefail
VERSION=1.1.0
ROOT=${APPS_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/mimic-test-apps}
VENV=$ROOT/venvs/miniwob-$VERSION
if [[ ! -d $VENV/packages/miniwob ]]; then
  # Built aside and linked into place, because two tests may get here at once.
  mkdir -p "$ROOT/venvs"; BUILT=$(mktemp -d "$VENV.XXXXXX")
  python3 -m venv "$BUILT"
  "$BUILT/bin/python" -m pip install -q --disable-pip-version-check --no-compile --no-deps \
    --target "$BUILT/packages" "miniwob==$VERSION" >&2
  # These pages name outside hosts.
  rm -r "$BUILT/packages/miniwob/html/flight"
  [[ -d $VENV/packages/miniwob ]] || ln -sfn "$BUILT" "$VENV"
fi
exec "$VENV/bin/python" -u - "$VENV/packages/miniwob/html" <<'PY'
import functools, http.server, json, sys
class Pages(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_): pass
server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Pages, directory=sys.argv[1]))
print(json.dumps({"url": "http://127.0.0.1:%d" % server.server_port}))
server.serve_forever()
PY
