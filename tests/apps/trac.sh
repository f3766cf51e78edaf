#!/usr/bin/env bash
# Trac (PyPI) in German, on SQLite. Sign in as admin / admin. Truth: live.db, and seed.db for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
B=$ROOT/trac/bin
[ -x "$B/trac-admin" ] || { python3 -m venv "$ROOT/trac"; "$B/pip" -q install Trac==1.6 Babel 'setuptools<80'; }
"$B/trac-admin" t initenv Helpdesk sqlite:db/trac.db >/dev/null
people > people.txt; titles > titles.txt
"$B/python" - <<'PY'
import hashlib
from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Component, Milestone, Ticket
env = Environment('t')
env.config.set('trac', 'default_language', 'de'); env.config.save()
PermissionSystem(env).grant_permission('admin', 'TRAC_ADMIN')
open('users', 'w').write('admin:trac:%s\n' % hashlib.md5(b'admin:trac:admin').hexdigest())
components, milestones = ['Arbeitsplatz', 'Haustechnik', 'Netzwerk', 'Software'], ['Frühjahr', 'Sommer', 'Herbst']
env.db_transaction('delete from component'); env.db_transaction('delete from milestone')
for model, names in (Component, components), (Milestone, milestones):
    for name in names: record = model(env); record.name = name; record.insert()
users = [line.split()[0] for line in open('people.txt', encoding='utf-8')]
for i, title in enumerate(open('titles.txt', encoding='utf-8')):
    ticket = Ticket(env)
    ticket.populate(dict(summary=title.strip(), description='Telefonisch gemeldet.', status='assigned', reporter=users[9 + i % 50], owner=users[i % 9],
                         type=['defect', 'task'][i % 2], priority=['major', 'minor', 'trivial'][i % 3], component=components[i % 4], milestone=milestones[i % 3], keywords='hotline'))
    ticket.insert()
PY
ln -s t/db/trac.db live.db; python3 -c 'import sqlite3;sqlite3.connect("t/db/trac.db").backup(sqlite3.connect("seed.db"))'
# The browser's language outranks the project's, so the admin has chosen German too.
python3 - <<'PY'
import sqlite3, time
with sqlite3.connect('live.db') as db:
    db.execute("insert into session values ('admin', 1, ?)", (int(time.time()),))
    db.execute("insert into session_attribute values ('admin', 1, 'language', 'de')")
PY
serve "$B/tracd" --single-env --hostname 127.0.0.1 --port "$PORT" --auth "*,$RUN/users,trac" t
