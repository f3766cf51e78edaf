#!/usr/bin/env bash
# Request Tracker (Debian) in French, on SQLite. Sign in as accueil / accueil-pass-1. Truth: live.db, and seed.db for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
# The package wants a mail transport, and esmtp is one without a daemon.
need request-tracker5 rt5-db-sqlite rt5-standalone dbconfig-no-thanks esmtp-run
RT=$(share request-tracker5)
mkdir config.d mason sessions
export RT_SITE_CONFIG=$RUN/config.pm RT_SITE_CONFIG_DIR=$RUN/config.d
cat > config.pm <<PERL
Set(\$rtname, 'example.test'); Set(\$Organization, 'example.test'); Set(\$Timezone, 'Europe/Paris');
Set(\$WebDomain, '127.0.0.1'); Set(\$WebPort, $PORT); Set(\$WebSecureCookies, 0);
Set(\$DatabaseType, 'SQLite'); Set(\$DatabaseName, '$RUN/live.db');
Set(\$MailCommand, sub { 1 }); Set(%GnuPG, Enable => 0); Set(%SMIME, Enable => 0);
Set(\$UserSummaryExtraInfo, 'RealName, EmailAddress, WorkPhone');
Set(\$LogToSyslog, undef); Set(\$LogToSTDERR, 'error'); Set(@LexiconLanguages, qw(en fr));
\$RT::MasonDataDir = '$RUN/mason'; \$RT::MasonSessionDir = '$RUN/sessions';
1;
PERL
# Seeding is slow, so its result is kept. A change to the seed needs a new number.
SEED=$ROOT/request-tracker-seed-1.db
if [ ! -f "$SEED" ]; then
  perl "$(dpkg -L request-tracker5 | grep 'bin/rt-setup-database-5$')" --action init --skip-create --dba-password '' >/dev/null
  people > people.txt; titles > titles.txt
  perl -I"$RT/lib" - <<'PERL'
use strict; use utf8; use RT -init;
sub lines { open my $file, '<:utf8', shift or die $!; chomp(my @lines = <$file>); @lines }
sub create {
  my $record = shift->new(RT->SystemUser);
  my ($id, @why) = $record->Create(@_);
  $id or die "@why";
  $record;
}
$RT::Handle->BeginTransaction;
create('RT::User', Name => 'accueil', RealName => 'Accueil', Password => 'accueil-pass-1', Lang => 'fr', Privileged => 1)->PrincipalObj->GrantRight(Right => 'SuperUser', Object => RT->System);
my $queue = RT::Queue->new(RT->SystemUser); $queue->Load('General'); $queue->SetName('Assistance');
my $field = create('RT::CustomField', Name => 'Poste', Type => 'FreeformSingle', LookupType => 'RT::Queue-RT::Ticket', Pattern => '(?#PC-000)^(PC-\d{3})?$');
$field->AddToObject($queue);
my @staff = map { create('RT::User', Name => lc, RealName => $_, Privileged => 1) } qw(Camille Julien Sophie);
$_->PrincipalObj->GrantRight(Right => 'OwnTicket', Object => $queue) for @staff;
my @people;
for (lines('people.txt')) {
  my ($login, $name) = split ' ', $_, 2;
  push @people, create('RT::User', Name => $login, RealName => $name, EmailAddress => "$login\@example.test", WorkPhone => sprintf('01 99 00 %02d %02d', 10 + @people, 37 * @people % 100));
}
my $n = 0;
for (lines('titles.txt')) {
  create('RT::Ticket', Queue => $queue->id, Subject => $_, Status => 'open', Requestor => $people[7 * $n % @people]->EmailAddress, Owner => $staff[$n % 3]->id,
    TimeEstimated => 30, 'CustomField-' . $field->id => 'PC-' . (100 + 13 * $n), MIMEObj => MIME::Entity->build(Type => 'text/plain', Data => 'Demande faite au guichet.'));
  $n++;
}
$RT::Handle->Commit;
PERL
  cp live.db "$SEED.$PORT"; mv "$SEED.$PORT" "$SEED"
fi
cp "$SEED" live.db; cp "$SEED" seed.db
serve perl "$RT/libexec/rt-server" --host 127.0.0.1 --port "$PORT" --max-workers 3
