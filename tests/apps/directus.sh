#!/usr/bin/env bash
# Directus (Vue) over companies and contacts. Usage: directus.sh PORT. admin@example.com/admin. Truth: run/directus-PORT/db.sqlite
. "$(dirname "$(realpath "$0")")/field-common.sh"
APP=$ROOT/directus
NODE=$ROOT/node22
[ -x "$NODE/bin/node" ] || micromamba create -y -q -p "$NODE" -c conda-forge nodejs=22
export PATH=$NODE/bin:$PATH; mkdir -p "$APP"; cd "$APP"
if ! node -e 'require("sqlite3")' 2>/dev/null; then # isolated-vm 6.1 ships its binaries; sqlite3 is compiled
  echo '{"private":true,"overrides":{"isolated-vm":"^6.1.0"}}' > package.json
  npm i --ignore-scripts --no-audit --no-fund --legacy-peer-deps --before 2026-12-28 directus@12.4.0
  (cd node_modules/sqlite3; CPATH=$NODE/include CFLAGS=-O0 CXXFLAGS=-O0 npm_config_nodedir=$NODE node "$NODE/lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js" rebuild -j2)
fi
mkdir -p "$RUN/uploads" "$RUN/extensions"; cd "$RUN"; echo {} > package.json
export HOST=127.0.0.1 PORT PUBLIC_URL=http://127.0.0.1:$PORT SECRET=local-test-only-local-test-only-0123 DB_CLIENT=sqlite3 DB_FILENAME=$RUN/db.sqlite TELEMETRY=false LOG_LEVEL=warn \
  ADMIN_EMAIL=admin@example.com ADMIN_PASSWORD=admin ADMIN_TOKEN=seed PRESSURE_LIMITER_ENABLED=false
CLI=$APP/node_modules/@directus/api/dist/cli/run.js # not the "directus" wrapper, which checks for updates
if [ ! -f "$APP/seed-1.sqlite" ]; then
  node "$CLI" bootstrap
  SEED_PORT=$(node -e 's=require("net").createServer().listen(0,"127.0.0.1",()=>{console.log(s.address().port);s.close()})')
  PORT=$SEED_PORT node "$CLI" start & SERVER=$!; trap 'kill $SERVER 2>/dev/null' EXIT; trap exit TERM
  node --input-type=module - "http://127.0.0.1:$SEED_PORT" <<'JS'
const url = process.argv[2], api = async (path, body, method = 'POST') => { const r = await fetch(url + path, { method, headers: { authorization: 'Bearer seed', 'content-type': 'application/json' }, body: JSON.stringify(body) }); if (!r.ok) throw Error(path + await r.text()); };
while (!await fetch(url + '/server/ping').then(r => r.ok, () => false)) await new Promise(r => setTimeout(r, 500));
const id = { field: 'id', type: 'integer', meta: { hidden: true, readonly: true }, schema: { is_primary_key: true, has_auto_increment: true } };
const f = (field, type, meta = {}, schema = {}) => ({ field, type, meta: { interface: 'input', width: 'half', ...meta }, schema });
const choices = ['Lead', 'Customer', 'Former customer', 'Blocked'].map(text => ({ text, value: text.toLowerCase().replace(' ', '_') }));
await api('/collections', { collection: 'companies', schema: {}, meta: { display_template: '{{name}}' }, fields: [id, f('name', 'string')] });
await api('/collections', { collection: 'contacts', schema: {}, meta: {}, fields: [id, f('name', 'string', { required: true }), f('email', 'string', {}, { is_unique: true }),
  f('status', 'string', { interface: 'select-dropdown', options: { choices }, display: 'labels', display_options: { choices } }), f('credit', 'integer'),
  f('company', 'integer', { interface: 'select-dropdown-m2o', special: ['m2o'], options: { template: '{{name}}' }, display: 'related-values', display_options: { template: '{{name}}' } }),
  f('newsletter', 'boolean', { interface: 'boolean', special: ['cast-boolean'] }, { default_value: false })] });
await api('/relations', { collection: 'contacts', field: 'company', related_collection: 'companies' });
await api('/items/companies', ['Acme Ltd', 'Acme', 'Acme Ltd Holdings', 'Globex', 'Initech', ...Array.from({ length: 30 }, (_, i) => `Trader ${i + 10}`), 'Zenith Freight', 'Zenith'].map(name => ({ name })));
const names = ['Ann Leeson', 'Ann Lee', 'John Smith', 'John Smith', 'Maya Patel', "Sean O'Brien", ...Array.from({ length: 50 }, (_, i) => `Guest ${i + 1}`), 'Zoë Müller'];
await api('/items/contacts', names.map((name, i) => ({ name, email: `c${i + 1}@example.com`, status: 'lead', credit: 100 * (i + 1), company: 1 + i % 5 })));
await api('/presets', { collection: 'contacts', layout: 'tabular', layout_query: { tabular: { fields: ['name', 'email', 'status', 'credit'] } } });
JS
  kill $SERVER; wait $SERVER || true; trap - EXIT TERM; cp db.sqlite "$APP/seed-1.sqlite"
fi
cp "$APP/seed-1.sqlite" db.sqlite
exec node "$CLI" start
