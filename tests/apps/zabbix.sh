#!/usr/bin/env bash
# Zabbix's front end (Debian) in French, with no server process, on a private MariaDB (socket db.sock). Sign in as Admin / zabbix. Truth: database `live`, and `seed` for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need zabbix-frontend-php locales mariadb-server php-cli php-mysql
FRONT=$(dpkg -L zabbix-frontend-php | grep 'share/zabbix$')
CACHE=$ROOT/zabbix-$(dpkg-query -Wf '${Version}' zabbix-frontend-php | tr -c '0-9.' -)
if [ ! -d "$CACHE" ]; then
  # The schema comes with the server, which is unpacked and not installed.
  apt-get -qq download zabbix-server-mysql 2>/dev/null || { apt-get -qq update; apt-get -qq download zabbix-server-mysql; }
  dpkg -x zabbix-server-mysql_*.deb server
  mkdir -p cache/locales
  # The stock templates are most of the data, and no chore uses them.
  { zcat server/usr/share/zabbix-server-mysql/schema.sql.gz
    zcat server/usr/share/zabbix-server-mysql/data.sql.gz | grep -E '^INSERT INTO `(config|role|role_rule|users|usrgrp|users_groups|hstgrp|graph_theme)` '
  } > cache/start.sql
  for locale in en_US fr_FR; do localedef -i $locale -f UTF-8 cache/locales/$locale.UTF-8; done
  mv -T cache "$CACHE"
fi
# Debian's copy reads the system's own settings.
cp -r "$FRONT" app; mkdir sessions
sed -i "s|'/etc/zabbix/zabbix.conf.php'|'$RUN/zabbix.conf.php'|" app/include/classes/core/CConfigFile.php
cat > zabbix.conf.php <<'PHP'
<?php
$DB = ['TYPE' => 'MYSQL', 'SERVER' => 'localhost', 'PORT' => '0', 'DATABASE' => 'live', 'USER' => 'zabbix', 'PASSWORD' => 'zabbix', 'DOUBLE_IEEE754' => true];
$ZBX_SERVER = ''; $ZBX_SERVER_PORT = ''; $ZBX_SERVER_NAME = 'Bureau';
PHP
mariadb-install-db --no-defaults --datadir="$RUN/db" --auth-root-authentication-method=normal --skip-test-db >/dev/null
PATH=$PATH:$(dirname "$(dpkg -L mariadb-server-core | grep 'bin/mariadbd$')") mariadbd --no-defaults --user="$(id -un)" --datadir="$RUN/db" --socket="$RUN/db.sock" --skip-networking --character-set-server=utf8mb4 --collation-server=utf8mb4_bin --innodb-flush-log-at-trx-commit=0 --innodb-file-per-table=0 2>db.log &
sql() { mariadb --no-defaults -uroot --default-character-set=utf8mb4 -S db.sock "$@"; }
until sql -e 'create database live; create database seed' 2>/dev/null; do sleep .3; done
{
  cat "$CACHE/start.sql"
  cat <<'SQL'
create user zabbix@localhost identified by 'zabbix'; grant all on live.* to zabbix@localhost;
update config set default_lang = 'fr_FR', server_check_interval = 0;
update users set url = 'zabbix.php?action=host.list' where username = 'Admin';
insert into hstgrp (groupid, name, uuid) values (101, 'Imprimantes', md5(101)), (102, 'Routeurs', md5(102)), (103, 'Serveurs', md5(103)), (104, 'Serveurs de test', md5(104));
SQL
  id=20000
  for city in Brest Dijon Lille Lyon Metz Nantes Nice Paris Rennes Tours; do
    for kind in imp-1:101 imp-2:101 imp-12:101 routeur:102 srv:103 srv-test:104; do
      id=$((id + 1)) host=${city,,}-${kind%:*}
      echo "insert into hosts (hostid, host, name, description) values ($id, '$host', '$host', 'Agence de $city');
        insert into hosts_groups values ($id, $id, ${kind#*:});
        insert into interface (interfaceid, hostid, main, type, useip, ip, port) values ($id, $id, 1, 1, 1, '192.0.2.$((id - 19990))', '10050');
        set sql_mode = '';
        insert into host_inventory (hostid, inventory_mode, name, serialno_a, tag, site_city) values ($id, 0, '$host', concat('CN', upper(left(md5($id), 6)), 'X'), 'INV-$((id - 19000))', '$city');"
    done
  done
} | sql live
mariadb-dump --no-defaults -uroot -S db.sock --skip-triggers live hosts hosts_groups hstgrp interface host_inventory | sql seed
LOCPATH=$CACHE/locales serve_php -d mysqli.default_socket="$RUN/db.sock" -d session.save_path="$RUN/sessions" -d date.timezone=UTC -d memory_limit=256M -t app
