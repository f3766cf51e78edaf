#!/usr/bin/env bash
# phpMyAdmin (Debian), in Spanish, on a private MariaDB (socket db.sock). Sign in as oficina / oficina-pass-1. Truth: database `live`, and `seed` for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need phpmyadmin dbconfig-no-thanks mariadb-server php-cli php-mysql
cp -rL "$(share phpmyadmin)" app 2>/dev/null || true; mkdir sessions tmp
# Debian's copy reads the system's own settings.
sed -i "s|'configFile' => .*|'configFile' => ROOT_PATH . 'config.inc.php',|" app/libraries/vendor_config.php
cat > app/config.inc.php <<PHP
<?php
\$cfg['Servers'][1] = ['auth_type' => 'cookie', 'host' => 'localhost', 'socket' => '$RUN/db.sock', 'only_db' => 'live'];
\$cfg = ['blowfish_secret' => 'local-test-only-local-test-only0', 'Lang' => 'es', 'TempDir' => '$RUN/tmp', 'LoginCookieValidity' => 86400,
  'VersionCheck' => false, 'SendErrorReports' => 'never'] + \$cfg;
PHP
mariadb-install-db --no-defaults --datadir="$RUN/db" --auth-root-authentication-method=normal --skip-test-db >/dev/null
PATH=$PATH:$(dirname "$(dpkg -L mariadb-server-core | grep 'bin/mariadbd$')") mariadbd --no-defaults --user="$(id -un)" --datadir="$RUN/db" --socket="$RUN/db.sock" --skip-networking --character-set-server=utf8mb4 2>db.log &
sql() { mariadb --no-defaults -uroot --default-character-set=utf8mb4 -S db.sock "$@"; }
until sql -e 'create database live; create database seed' 2>/dev/null; do sleep .3; done
{
  cat <<'SQL'
create table clientes (id int primary key auto_increment, nombre varchar(60) not null, correo varchar(60) not null unique, ciudad varchar(40), credito int, notas varchar(80));
create table productos (id int primary key auto_increment, codigo varchar(20) not null unique, nombre varchar(60) not null, precio decimal(8,2) not null, existencias int not null);
create table pedidos (id int primary key auto_increment, numero varchar(20) not null unique, cliente varchar(60) not null, fecha date not null, total decimal(8,2) not null);
insert into productos values (null, 'T-10', 'Tornillo 10 mm', 0.25, 900), (null, 'M-01', 'Martillo', 14.5, 8);
SQL
  people | while read -r login name; do echo "insert into clientes (nombre, correo) values (\"$name\", '$login@example.test');"; done
  cat <<'SQL'
update clientes set ciudad = elt(1 + id % 3, 'Madrid', 'Sevilla', 'Bilbao'), credito = 1000 + 50 * id, notas = 'alta 2024';
insert into pedidos select id, concat('P-', 100 + id * 17), nombre, '2025-01-06' + interval id day, 40 + id * 23.17 from clientes;
insert into pedidos values (null, 'P-1340', 'Bo Chen', '2025-04-01', 75.5);
create user oficina@localhost identified by 'oficina-pass-1'; grant all on live.* to oficina@localhost;
SQL
} | sql live
mariadb-dump --no-defaults -uroot -S db.sock live | sql seed
serve_php -d session.save_path="$RUN/sessions" -d session.gc_maxlifetime=86400 -t app
