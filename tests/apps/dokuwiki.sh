#!/usr/bin/env bash
# DokuWiki (Debian), in German. Sign in as boss / boss-pass-1. Truth: users.auth.php and pages/ under live/, and under seed/ for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need dokuwiki php-cli php-xml php-mbstring
cp -rL "$(share dokuwiki)" app
mkdir -p sessions seed live/{attic,cache,index,locks,log,media,media_attic,media_meta,meta,pages/kunden,tmp}
# Debian's preload points at the system's own wiki.
cat > app/inc/preload.php <<PHP
<?php
define('DOKU_CONF', '$RUN/live/');
PHP
cp "$(dirname "$(dpkg -L dokuwiki | grep 'dokuwiki/dokuwiki.php$')")"/{*.conf,dokuwiki.php,license.php,mediameta.php,manifest.json,plugins.php,plugins.required.php} live
cat > live/local.php <<PHP
<?php
\$conf = ['title' => 'Firmenwiki', 'lang' => 'de', 'savedir' => '$RUN/live', 'baseurl' => '$URL', 'license' => '', 'useheading' => 1,
  'useacl' => 1, 'superuser' => '@admin', 'mailfrom' => 'wiki@example.test', 'updatecheck' => 0, 'dnslookups' => 0] + \$conf;
PHP
echo "<?php \$plugins['popularity'] = \$plugins['extension'] = 0;" > live/plugins.local.php
printf '*\t@ALL\t1\n*\t@user\t8\n' > live/acl.auth.php
people > people.txt
php <<'PHP'
<?php
$hash = password_hash('boss-pass-1', PASSWORD_BCRYPT);
$users = "boss:$hash:Chefin:boss@example.test:admin,user\n";
foreach (file('people.txt', FILE_IGNORE_NEW_LINES) as $i => $person) {
  [$login, $name] = explode(' ', $person, 2);
  $users .= "$login:$hash:$name:$login@example.test:user," . ['vertrieb', 'einkauf', 'lager'][$i % 3] . "\n";
}
file_put_contents('live/users.auth.php', $users);
$customers = ['Bäckerei Krause', 'Autohaus Weber', 'Autohaus Weber Nord', 'Hotel Seeblick', 'Müller Logistik', 'Praxis Sommer', 'Praxis Sommerfeld'];
foreach (['Druckerei', 'Elektro', 'Kanzlei', 'Tischlerei'] as $trade) foreach (['Adler', 'Brandt', 'Fuchs', 'Lange', 'Vogel'] as $owner) $customers[] = "$trade $owner";
foreach ($customers as $i => $name) {
  $page = strtr(strtolower($name), [' ' => '_', 'ä' => 'ae', 'ü' => 'ue']);
  $city = ['Köln', 'Bremen', 'Leipzig'][$i % 3];
  file_put_contents("live/pages/kunden/$page.txt", "====== $name ======\n\n^ Kundennummer | K-" . (1001 + $i) . " |\n^ Ort | $city |\n\n===== Notizen =====\n\nKunde seit " . (2010 + $i % 12) . '.');
}
file_put_contents('live/pages/start.txt', "====== Willkommen ======\n\nJeder Kunde hat eine eigene Seite. Bitte die Suche benutzen.");
PHP
php -d error_reporting=E_ERROR app/bin/indexer.php -q
cp -r live/users.auth.php live/pages seed
serve_php -d session.save_path="$RUN/sessions" -d sendmail_path='cat >/dev/null' -t app
