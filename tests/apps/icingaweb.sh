#!/usr/bin/env bash
# Icinga Web 2 (Debian) with no modules, on a private MariaDB (socket db.sock). Sign in as admin / admin. Truth: database `live` and live/roles.ini, and `seed` and seed/roles.ini for how they began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need icingaweb2 mariadb-server php-cli php-mysql php-intl php-mbstring
ICINGA=$(share icingaweb2)
mkdir live seed sessions storage
printf '%s\n' '[global]' 'config_resource = db' 'show_stacktraces = 0' '[logging]' 'log = file' 'level = ERROR' "file = \"$RUN/icingaweb.log\"" > live/config.ini
printf '%s\n' '[db]' 'type = db' 'db = mysql' 'host = localhost' 'dbname = live' 'username = icinga' 'password = icinga' 'charset = utf8mb4' > live/resources.ini
printf '%s\n' '[office]' 'backend = db' 'resource = db' | tee live/groups.ini > live/authentication.ini
role() { printf '[%s]\nusers = "%s"\npermissions = "%s"\n\n' "$@"; }
{
  role Administrators admin '*'
  role Announcers alee,bchen application/announcements
  role Auditors aleeds,dnovak application/log
  role 'Dashboard editors' zwang,kmueller user/share/navigation
  role 'Group managers' zwanger,mgarcia config/access-control/groups
  role 'User managers' rita.holt,pobrien config/access-control/users
} | tee seed/roles.ini > live/roles.ini
mariadb-install-db --no-defaults --datadir="$RUN/db" --auth-root-authentication-method=normal --skip-test-db >/dev/null
PATH=$PATH:$(dirname "$(dpkg -L mariadb-server-core | grep 'bin/mariadbd$')") mariadbd --no-defaults --user="$(id -un)" --datadir="$RUN/db" --socket="$RUN/db.sock" --skip-networking --character-set-server=utf8mb4 2>db.log &
sql() { mariadb --no-defaults -uroot --default-character-set=utf8mb4 -S db.sock "$@"; }
until sql -e 'create database live; create database seed' 2>/dev/null; do sleep .3; done
{
  cat "$ICINGA/schema/mysql.schema.sql"
  cat <<SQL
create user icinga@localhost identified by 'icinga'; grant all on live.* to icinga@localhost;
insert into icingaweb_user (name, active, password_hash, ctime) values ('admin', 1, '$(php -r 'echo password_hash("admin", PASSWORD_DEFAULT);')', '2024-01-08 09:00:00');
SQL
  people | while read -r login _; do
    echo "insert into icingaweb_user (name, active, password_hash, ctime) values ('$login', 1, md5(rand()), '2024-03-04 10:30:00');"
  done
  for group in Everyone Facilities Helpdesk 'Helpdesk nights' Network 'On call' Storage; do
    echo "insert into icingaweb_group (name, ctime) values ('$group', '2024-01-08 09:00:00');"
  done
  echo "insert into icingaweb_group_membership (group_id, username, ctime) select g.id, u.name, u.ctime from icingaweb_group g, icingaweb_user u where g.name = 'Everyone';"
} | sql live
mariadb-dump --no-defaults -uroot -S db.sock live | sql seed
ICINGAWEB_CONFIGDIR=$RUN/live ICINGAWEB_STORAGEDIR=$RUN/storage serve_php -d pdo_mysql.default_socket="$RUN/db.sock" -d sys_temp_dir="$RUN/storage" \
  -d session.save_path="$RUN/sessions" -d session.gc_maxlifetime=86400 -d date.timezone=UTC -t "$ICINGA/public" "$ICINGA/public/index.php"
