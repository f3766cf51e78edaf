#!/usr/bin/env bash
# WordPress (Debian) on a private MariaDB (socket db.sock). Sign in as boss / boss-pass-1. Truth: database `live`, and `seed` for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need wordpress wordpress-l10n wordpress-theme-twentytwentythree mariadb-server php-cli php-mysql php-xml
cp -rL "$(share wordpress)" app 2>/dev/null || true; rm -f app/wp-config.php
mariadb-install-db --no-defaults --datadir="$RUN/db" --auth-root-authentication-method=normal --skip-test-db >/dev/null
PATH=$PATH:$(dirname "$(dpkg -L mariadb-server-core | grep 'bin/mariadbd$')") mariadbd --no-defaults --user="$(id -un)" --datadir="$RUN/db" --socket="$RUN/db.sock" --skip-networking 2>db.log &
until mariadb --no-defaults -uroot -S db.sock -e 'create database live; create database seed' 2>/dev/null; do sleep .3; done
cat > app/wp-config.php <<PHP
<?php
foreach (['DB_NAME' => 'live', 'DB_USER' => 'root', 'DB_PASSWORD' => '', 'DB_HOST' => 'localhost:$RUN/db.sock', 'DB_CHARSET' => 'utf8mb4', 'WP_HOME' => '$URL', 'WP_SITEURL' => '$URL',
  'WP_HTTP_BLOCK_EXTERNAL' => true, 'DISABLE_WP_CRON' => true, 'AUTOMATIC_UPDATER_DISABLED' => true] as \$k => \$v) define(\$k, \$v);
\$table_prefix = 'wp_'; defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
function wp_mail() { return true; }
require_once ABSPATH . 'wp-settings.php';
PHP
people > people.txt; titles > titles.txt
php <<'PHP'
<?php define('WP_INSTALLING', true); require 'app/wp-load.php'; require 'app/wp-admin/includes/upgrade.php';
wp_install('Intranet', 'boss', 'boss@example.test', false, '', 'boss-pass-1'); update_option('show_avatars', 0); update_option('permalink_structure', '');
foreach (file('people.txt', FILE_IGNORE_NEW_LINES) as $p) { [$u, $f, $l] = explode(' ', $p); wp_insert_user(['user_login' => $u, 'user_pass' => 'x', 'user_email' => "$u@example.test", 'first_name' => $f, 'last_name' => $l, 'role' => 'subscriber']); }
foreach (['News', 'Newsletter', 'Policies'] as $c) wp_insert_term($c, 'category');
foreach (file('titles.txt', FILE_IGNORE_NEW_LINES) as $i => $t) wp_insert_post(['post_title' => $t, 'post_content' => "About $t.", 'post_status' => 'publish', 'post_author' => 1, 'post_date' => date('Y-m-d 09:00:00', 1700000000 + $i * 86400)]);
update_user_meta(1, 'wp_persisted_preferences', ['core/edit-post' => ['welcomeGuide' => false], '_modified' => '2024-01-01T00:00:00Z']);
PHP
mariadb-dump --no-defaults -uroot -S db.sock live | mariadb --no-defaults -uroot -S db.sock seed
serve_php -t app
