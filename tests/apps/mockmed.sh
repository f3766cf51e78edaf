#!/usr/bin/env bash
# MockMed, the practice clinic in the openadapt-flow package, on a free loopback port.
# Prints {"url":"http://127.0.0.1:PORT"}. Ground truth: GET /api/db.
set -euo pipefail
VERSION=2.4.0
ROOT=${APPS_HOME:-${XDG_CACHE_HOME:-$HOME/.cache}/mimic-test-apps}
VENV=$ROOT/venvs/mockmed-$VERSION
if [[ ! -d $VENV/packages/openadapt_flow ]]; then
  # Built aside and linked into place, because two tests may get here at once.
  mkdir -p "$ROOT/venvs"; BUILT=$(mktemp -d "$VENV.XXXXXX")
  python3 -m venv "$BUILT"
  "$BUILT/bin/python" -m pip install -q --disable-pip-version-check --no-compile --no-deps \
    --target "$BUILT/packages" "openadapt-flow==$VERSION" >&2
  [[ -d $VENV/packages/openadapt_flow ]] || ln -sfn "$BUILT" "$VENV"
fi
exec "$VENV/bin/python" -u - "$VENV/packages/openadapt_flow" <<'PY'
import json, sys, threading, types
# The package's own __init__ imports heavy dependencies that MockMed doesn't need.
package = types.ModuleType("openadapt_flow")
package.__path__ = [sys.argv[1]]
sys.modules["openadapt_flow"] = package
from openadapt_flow.mockmed.fault_server import serve
print(json.dumps({"url": serve()[0].rstrip("/")}))
threading.Event().wait()
PY
