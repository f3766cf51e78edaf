#!/usr/bin/env bash
# Roundcube (Debian) in Polish, on SQLite. Sign in as biuro / biuro. Truth: live.db, and seed.db for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need roundcube-core roundcube-sqlite3 php-cli php-sqlite3
APP=/var/lib/roundcube
mkdir config temp logs; cp "$APP"/config/{defaults.inc,mimetypes}.php config
export ROUNDCUBE_CONFIG_DIR=$RUN/config

# Signing in takes an IMAP server. This one has one user, whose inbox is empty.
cat > imap.py <<'PY'
import os, socketserver
ANSWERS = {'CAPABILITY': 'CAPABILITY IMAP4rev1', 'LIST': 'LIST () "/" INBOX', 'LSUB': 'LSUB () "/" INBOX', 'SELECT': '0 EXISTS',
           'STATUS': 'STATUS INBOX (MESSAGES 0 UNSEEN 0)', 'SEARCH': 'SEARCH', 'LOGOUT': 'BYE'}
class Mailbox(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b'* OK ready\r\n')
        for line in self.rfile:
            tag, command, *words = line.decode().replace('"', '').split()
            data = f'* {ANSWERS[command]}\r\n' if command in ANSWERS else ''
            status = 'NO' if command == 'LOGIN' and words != ['biuro', 'biuro'] else 'OK'
            self.wfile.write(f'{data}{tag} {status} {command}\r\n'.encode())
class Server(socketserver.ThreadingTCPServer): daemon_threads = True
server = Server(('127.0.0.1', 0), Mailbox)
os.write(1, b'%d\n' % server.server_address[1])
server.serve_forever()
PY
mkfifo imap.port; python3 imap.py > imap.port &
read -r IMAP < imap.port

cat > config/config.inc.php <<PHP
<?php
\$config = ['db_dsnw' => 'sqlite:///$RUN/live.db?mode=0644', 'imap_host' => '127.0.0.1:$IMAP', 'imap_auth_type' => 'IMAP', 'smtp_host' => '127.0.0.1:$IMAP',
  'language' => 'pl_PL', 'des_key' => 'local-test-only-01234567', 'plugins' => [], 'skin' => 'elastic', 'enable_spellcheck' => false,
  'session_lifetime' => 600, 'temp_dir' => '$RUN/temp', 'log_dir' => '$RUN/logs'];
PHP
cat > seed.php <<'PHP'
<?php
define('INSTALL_PATH', '/var/lib/roundcube/');
require INSTALL_PATH . 'program/include/clisetup.php';
$user = rcube_user::create('biuro', '127.0.0.1');
$book = new rcube_contacts(rcmail::get_instance()->get_dbh(), $user->ID);
foreach (file('php://stdin', FILE_IGNORE_NEW_LINES) as $i => $line) {
  [$login, $first, $last] = explode(' ', $line);
  $book->insert(['name' => "$first $last", 'firstname' => $first, 'surname' => $last, 'organization' => ['Polmex', 'Drewbud', 'Transkar'][$i % 3],
    'email:work' => ["$login@example.test"], 'phone:work' => [sprintf('+48 22 555 01 %02d', $i)], 'notes' => 'Import 2024']);
}
PHP
people | php seed.php
python3 -c 'import sqlite3;sqlite3.connect("live.db").backup(sqlite3.connect("seed.db"))'
serve_php -t "$APP/public_html"
