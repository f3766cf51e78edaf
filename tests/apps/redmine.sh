#!/usr/bin/env bash
# Redmine (Debian) on SQLite. Sign in as admin / boss-pass-1. Truth: live.db, and seed.db for how it began.
. "$(dirname "$(realpath "$0")")/field-common.sh"
need redmine redmine-sqlite ruby-webrick
people > people.txt; titles > titles.txt; export RUN
cp -r "$(share redmine)" app; cd app; rm -r public; cp -rL "$(share redmine)/public" .; rm instances Gemfile.lock config/database.yml; mkdir -p instances/default/{config,files,log,public,tmp}
printf 'production:\n  adapter: sqlite3\n  database: %s\n  timeout: 10000\n' "$RUN/live.db" | tee config/database.yml > instances/default/config/database.yml
echo local-test-only-local-test-only-0 > instances/default/config/secret_key.txt; echo "gem 'webrick'" > Gemfile.local
export RAILS_ENV=production REDMINE_LANG=en SECRET_KEY_BASE=local-test-only RAILS_SERVE_STATIC_FILES=1; bundle install --local --quiet
cat > seed.rb <<'RB'
ActiveRecord::Migration.verbose = false; ActiveRecord::Base.connection.migration_context.migrate; ActiveRecord::Base.descendants.each(&:reset_column_information)
Redmine::DefaultData::Loader.load('en'); Setting.notified_events = []
User.current = admin = User.find_by_login('admin'); admin.update!(password: 'boss-pass-1', must_change_passwd: false)
project = Project.create!(name: 'Helpdesk', identifier: 'helpdesk')
File.readlines("#{ENV['RUN']}/people.txt", encoding: 'utf-8').map(&:split).each_with_index do |(u, f, l), i|
  user = User.create!(login: u, firstname: f, lastname: l, mail: "#{u}@example.test")
  Member.create!(project: project, principal: user, role_ids: [4]) if i < 9
end
File.readlines("#{ENV['RUN']}/titles.txt", chomp: true, encoding: 'utf-8').each { |t| Issue.create!(project: project, tracker_id: 1, author: admin, subject: t, description: 'Reported by phone.') }
RB
# Migrating is slow, so the seeded file is kept.
SEED=$ROOT/redmine-$(cat seed.rb ../*.txt Gemfile.lock | cksum | cut -d' ' -f1).db
[ -f "$SEED" ] || { ruby bin/rails runner seed.rb; cp "$RUN/live.db" "$SEED"; }
cp "$SEED" "$RUN/live.db"; cp "$SEED" "$RUN/seed.db"
serve ruby bin/rails server -u webrick -b 127.0.0.1 -p "$PORT"
