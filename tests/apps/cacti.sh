#!/usr/bin/env bash
# Cacti (Debian) with no poller, on a private MariaDB (socket db.sock). Sign in as admin / admin. Truth: database `live`, and `seed` for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need cacti dbconfig-no-thanks mariadb-server php-cli php-mysql
CACTI=$(share cacti)
# Debian's copy links to the system's own settings, log and cache.
cp -rL "$CACTI/site" app 2>/dev/null || true; mkdir -p sessions app/log; rm -f app/include/config.php
cat > app/include/config.php <<PHP
<?php
\$database_type = 'mysql'; \$database_default = 'live'; \$database_hostname = '$RUN/db.sock'; \$database_port = '3306';
\$database_username = 'cacti'; \$database_password = 'cacti'; \$database_ssl = false;
\$poller_id = 1; \$url_path = '/'; \$cacti_session_name = 'Cacti'; \$path_csrf_secret = '$RUN/csrf-secret.php';
PHP
mariadb-install-db --no-defaults --datadir="$RUN/db" --auth-root-authentication-method=normal --skip-test-db >/dev/null
PATH=$PATH:$(dirname "$(dpkg -L mariadb-server-core | grep 'bin/mariadbd$')") mariadbd --no-defaults --user="$(id -un)" --datadir="$RUN/db" --socket="$RUN/db.sock" --skip-networking --character-set-server=utf8mb4 --sql-mode= 2>db.log &
sql() { mariadb --no-defaults -uroot --default-character-set=utf8mb4 -S db.sock "$@"; }
until sql -e 'create database live; create database seed' 2>/dev/null; do sleep .3; done
{
  cat "$CACTI/conf_templates/cacti.sql"
  cat <<SQL
update version set cacti = '$(cat app/include/cacti_version)';
replace into settings values ('path_cactilog', '$RUN/app/log/cacti.log'), ('poller_enabled', ''), ('local_documentation', 'on');
update user_auth set password = '$(php -r 'echo password_hash("admin", PASSWORD_DEFAULT);')', must_change_password = '', login_opts = 2 where username = 'admin';
create user cacti@localhost identified by 'cacti'; grant all on live.* to cacti@localhost; grant select on mysql.time_zone_name to cacti@localhost;
SQL
  people | while read -r login name; do
    echo "insert into user_auth (username, password, full_name, email_address, must_change_password, graph_settings) values ('$login', md5(rand()), \"$name\", '$login@example.test', '', 'on');"
  done
  for city in Leeds Bristol Cardiff Glasgow Belfast York Derby Oxford Exeter Dundee Bath Hull; do for kind in Office 'Office Annex' Depot; do
    echo "insert into sites (name, city, state, country, zoom, notes) values ('$city $kind', '$city', '', 'United Kingdom', 12, 'Opened 2024');"
  done; done
  echo "update sites set address1 = concat(3 * id, ' Station Road'), postal_code = concat(upper(left(city, 2)), id, ' ', 1 + id % 9, 'AB') where city != '';"
} | sql live
mariadb-dump --no-defaults -uroot -S db.sock live sites user_auth user_auth_realm colors | sql seed
serve_php -d session.save_path="$RUN/sessions" -d session.gc_maxlifetime=86400 -t app
