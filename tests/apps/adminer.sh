#!/usr/bin/env bash
# Adminer (Debian) over one SQLite file, password adminer. Truth: live.db, and seed.db for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need adminer php-cli php-sqlite3
cp -rL "$(share adminer)" app; mkdir sessions
cat > app/adminer/index-local.php <<'PHP'
<?php
function adminer_object() { class Local extends Adminer {
  function credentials() { return ['', '', '']; }
  function login($user, $password) { return $password === 'adminer'; }
  function head() { echo script('verifyVersion = function () {};'); return true; }
} return new Local; }
include './index.php';
PHP
people | python3 -c '
import sqlite3, sys
db = sqlite3.connect("live.db")
for t in "clients", "prospects": db.execute(f"create table {t} (id integer primary key autoincrement, nom varchar(60) not null, email varchar(60) not null unique, ville varchar(40), plafond numeric, notes text)")
db.execute("create table produits (id integer primary key autoincrement, ref varchar(20) not null unique, libelle varchar(60), prix numeric, stock integer, notes text)")
for i, (u, n) in enumerate(l.strip().split(" ", 1) for l in sys.stdin):
    for t in "clients", "prospects": db.execute(f"insert into {t} values (null,?,?,?,?,?)", (n, u + "@example.test", ["Paris", "Lyon", "Lille"][i % 3], 1000 + 50 * i, "import 2024"))
db.execute("insert into produits values (null, ?, ?, 2.5, 10, null)", ("V-10", "Vis 10 mm")); db.commit()'
cp live.db seed.db
serve_php -d session.save_path="$RUN/sessions" -t app
