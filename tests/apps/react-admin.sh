#!/usr/bin/env bash
# A small react-admin app over a REST server, both in react-admin/. There is no sign-in. Truth: live.json, and seed.json for how it began.
SOURCE=$(dirname "$(realpath "$0")")/react-admin
. "$SOURCE/../field-common.sh"
APP=$ROOT/react-admin
BUILT=$APP/built-$(cat "$SOURCE.sh" "$SOURCE"/* | cksum | cut -d' ' -f1)
if [ ! -f "$BUILT/server.mjs" ]; then (
  mkdir -p "$APP"; cd "$APP"
  [ -f package.json ] || echo '{"private":true}' > package.json
  npm i --ignore-scripts --no-audit --no-fund --before 2026-12-28 react-admin@5.15.7 ra-data-json-server@5.15.3 react@19.3.1 react-dom@19.3.1 esbuild@0.28.2
  cp "$SOURCE"/* . # so that imports resolve here, and not among Mimic's own packages
  npx esbuild admin.tsx --bundle --minify --jsx=automatic --log-level=error --outfile="$BUILT/admin.js"
  npx esbuild server.ts --platform=node --format=esm --log-level=error --outfile="$BUILT/server.mjs"
) fi
cp "$BUILT/admin.js" .
people | python3 -c '
import json, sys
companies = ["Acme", "Acme Holdings", "Globex", "Initech", "Zenith", "Zenith Freight"] + [f"Trader {n}" for n in range(10, 40)]
people = [line.strip().split(" ", 1) for line in sys.stdin]
def persons(): return [dict(name=name, email=login + "@example.test", company_id=1 + i % 6, phone=f"555-01{i:02}", newsletter=i % 2 == 0) for i, (login, name) in enumerate(people)]
invoices = [dict(reference=f"INV-{100 + 17 * i}", company_id=1 + i % 6, issued=f"2025-{1 + i % 12:02}-{1 + i % 28:02}", total=round(180 + 73.15 * i, 2), paid=i % 3 == 0) for i in range(40)]
invoices.append(dict(reference="INV-1340", company_id=3, issued="2025-12-01", total=75.5, paid=False))
tables = dict(customers=persons(), leads=persons(), invoices=invoices, companies=[dict(name=name) for name in companies])
json.dump({name: [dict(id=i + 1, **record) for i, record in enumerate(records)] for name, records in tables.items()}, sys.stdout)' > seed.json
cp seed.json live.json
serve node "$BUILT/server.mjs" "$PORT"
