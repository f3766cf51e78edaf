#!/usr/bin/env bash
# pgAdmin (PyPI) on a private PostgreSQL (its socket is in pg/). Sign in as office@example.com / office-pass-1. Truth: schema `pg_live` of database `shop`, and `pg_seed` for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need postgresql
VENV=$ROOT/pgadmin
[ -x "$VENV/bin/pgadmin4" ] || { python3 -m venv "$VENV"; "$VENV/bin/pip" install -q --no-compile --prefer-binary pgadmin4==9.18; }
BIN=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -1)

# PostgreSQL won't run as root, and another user may not be able to reach the cache.
PG=$(mktemp -d); ln -s "$PG" pg; AS=(env -C "$PG")
[ "$(id -u)" != 0 ] || { chown postgres "$PG"; AS+=(setpriv --reuid postgres --regid postgres --clear-groups); }
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$PG"' EXIT
"${AS[@]}" "$BIN/initdb" -D data -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null
"${AS[@]}" "$BIN/postgres" -D data -k "$PG" -p 5432 -c listen_addresses= -F 2>db.log &
sql() { "$BIN/psql" -Xq -v ON_ERROR_STOP=1 -h "$PG" -p 5432 -U postgres "$@"; }
until sql -c 'create database shop' 2>/dev/null; do sleep .3; done
{
  people | sed -n 1,9p | while read -r login name; do echo "create role $login login connection limit 3; comment on role $login is \$\$$name\$\$;"; done
  for table in customers:412 invoices:873 orders:946 orders_2024:658 products:137 suppliers:29; do
    echo "create table ${table%:*} (id serial primary key, note text); insert into ${table%:*} (note) select 'Entry ' || n from generate_series(1, ${table#*:}) n;"
  done
  # pgAdmin hides the schemas whose names begin with pg_.
  cat <<'SQL'
set allow_system_table_mods = on; create schema pg_live; create schema pg_seed;
create view pg_live.roles as select oid as id, rolname as name, shobj_description(oid, 'pg_authid') as comment, rolconnlimit as connections, rolpassword, rolvaliduntil,
  concat_ws(' ', case when rolcanlogin then 'login' end, case when rolinherit then 'inherit' end, case when rolsuper then 'super' end, case when rolcreaterole then 'roles' end,
    case when rolcreatedb then 'databases' end, case when rolreplication then 'replication' end, case when rolbypassrls then 'bypass' end) as rights,
  (select string_agg(roleid::text, ' ' order by roleid) from pg_auth_members where member = r.oid) as groups from pg_authid r;
create view pg_live.tables as select oid as id, relname as name, (xpath('//count/text()', query_to_xml('select count(*) from public.' || quote_ident(relname), false, true, '')))[1]::text as size
  from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace;
create table pg_seed.roles as table pg_live.roles; create table pg_seed.tables as table pg_live.tables;
SQL
} | sql shop

cat > config_distro.py <<PY
DATA_DIR = '$RUN/data'; DEFAULT_SERVER_PORT = $PORT; SERVER_MODE = True
UPGRADE_CHECK_ENABLED = SHOW_GRAVATAR_IMAGE = LLM_ENABLED = AUTO_DISCOVER_SERVERS = False
PY
export CONFIG_DISTRO_FILE_PATH=$RUN/config_distro.py PGADMIN_SETUP_EMAIL=office@example.com PGADMIN_SETUP_PASSWORD=office-pass-1
# Setting up is slow, so its result is kept. A change to it needs a new number.
SETTINGS=$VENV/settings-1.db
mkdir data
if [ ! -f "$SETTINGS" ]; then
  echo '{"Servers": {"1": {"Name": "Office", "Group": "Servers", "Host": "/", "Port": 5432, "MaintenanceDB": "postgres", "Username": "postgres"}}}' > servers.json
  "$VENV/bin/pgadmin4-cli" setup-db >/dev/null
  "$VENV/bin/pgadmin4-cli" load-servers "$RUN/servers.json" --user "$PGADMIN_SETUP_EMAIL" >/dev/null
  # A new database lists no preferences until this has run.
  "$VENV/bin/pgadmin4-cli" set-prefs "$PGADMIN_SETUP_EMAIL" >/dev/null
  cp data/pgadmin4.db "$SETTINGS.$PORT"; mv "$SETTINGS.$PORT" "$SETTINGS"
fi
cp "$SETTINGS" data/pgadmin4.db
python3 - "$PG" <<'PY'
import sqlite3, sys
with sqlite3.connect('data/pgadmin4.db') as db:
    db.execute('update server set host = ?', sys.argv[1:])
    # Each chore begins with a closed tree, whatever the last one opened.
    assert db.execute("insert into user_preferences (pid, uid, value) select id, 1, '-1' from preferences where name = 'browser_tree_state_save_interval'").rowcount == 1
PY
serve "$VENV/bin/pgadmin4"
