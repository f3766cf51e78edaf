#!/usr/bin/env bash
# Roundup (PyPI), classic template, on SQLite. Sign in as admin / admin. Truth: live.db, and seed.db for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
B=$ROOT/roundup/bin
[ -x "$B/roundup-admin" ] || { python3 -m venv "$ROOT/roundup"; "$B/pip" -q install roundup; }
"$B/roundup-admin" -i t install classic sqlite "tracker_web=$URL/,mail_domain=example.test,mail_host=127.0.0.1,mail_debug=$RUN/mail.log" >/dev/null
"$B/roundup-admin" -i t initialise admin
people > people.txt; titles > titles.txt
"$B/python" - <<'PY'
import roundup.instance
db = roundup.instance.open('t').open('admin')
users = [db.user.create(username=u, realname=n, address=u + '@example.test', roles='User', phone='555-01%02d' % i, organisation='Head office')
         for i, (u, n) in enumerate(l.strip().split(' ', 1) for l in open('people.txt'))]
for i, t in enumerate(open('titles.txt')): db.issue.create(title=t.strip(), priority=str(1 + i % 5), status=str(1 + i % 6), assignedto=users[i % 9])
db.commit()
PY
ln -s t/db/db live.db; python3 -c 'import sqlite3;sqlite3.connect("t/db/db").backup(sqlite3.connect("seed.db"))'
cat > serve.py <<'PY'
import socketserver, sys, wsgiref.simple_server as w
from roundup.cgi.wsgi_handler import RequestDispatcher
class Server(socketserver.ThreadingMixIn, w.WSGIServer): daemon_threads = True
w.make_server('127.0.0.1', int(sys.argv[1]), RequestDispatcher('t'), Server).serve_forever()
PY
serve "$B/python" serve.py "$PORT"
