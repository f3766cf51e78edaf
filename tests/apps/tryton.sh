#!/usr/bin/env bash
# Tryton ERP (Debian's 6.0) with the sao web client. Usage: tryton.sh PORT. Database "db", admin/admin-pass. Truth: run/tryton-PORT/db.sqlite
. "$(dirname "$(realpath "$0")")/field-common.sh"
SEED=$ROOT/tryton/seed-1.sqlite
need tryton-server tryton-sao tryton-modules-party tryton-modules-product
mkdir -p "$ROOT/tryton"
printf '[web]\nlisten = 127.0.0.1:%s\nroot = %s\n[database]\nuri = sqlite://\npath = %s\n' "$PORT" "$(dpkg -L tryton-sao | grep '/www$')" "$RUN" > conf
if [ -f "$SEED" ]; then cp "$SEED" db.sqlite; else
  touch db.sqlite; echo admin-pass > pass
  TRYTONPASSFILE=pass trytond-admin -c conf -d db -u party product --activate-dependencies --email admin@example.test -p
  TRYTOND_CONFIG=conf "$(sed -n '1s/^#! *//p' "$(command -v trytond)")" - <<'PY'
from decimal import Decimal
from trytond.pool import Pool
from trytond.transaction import Transaction
Pool.start(); pool = Pool('db'); pool.init()
with Transaction().start('db', 0) as t:
    names = ['Acme', 'Acme Ltd', 'Acme Ltd Holdings', 'John Smith', 'John Smith', "O'Brien Supplies", 'Müller GmbH', 'Initech', 'Zenith Freight', 'Zenith', 'Globex', 'Umbrella'] + ['Trader %03d' % i for i in range(110)]
    pool.get('party.party').create([{'name': n, 'code': 'C%d' % (100 + i), 'addresses': [('create', [{'street': '%d High Street' % (i + 1), 'city': 'Leeds', 'postal_code': 'LS%d' % (i + 1)}])]} for i, n in enumerate(names)])
    unit, = pool.get('product.uom').search([('name', '=', 'Unit')])
    pool.get('product.template').create([{'name': n, 'code': c, 'default_uom': unit.id, 'list_price': Decimal(p), 'products': [('create', [{}])]} for n, c, p in
        [('Bolt', 'B-1', '1.25'), ('Bolt M8', 'B-10', '2.40'), ('Bolt M8 zinc', 'B-100', '3.15'), ('Hinge', 'H-1', '14.00'), ('Pump', 'P-7', '1250.50')]])
    wizards = pool.get('ir.module.config_wizard.item'); wizards.write(wizards.search([]), {'state': 'done'})
    users = pool.get('res.user'); users.write(users.search([('login', '=', 'admin')]), {'actions': [('remove', [a.id for a in pool.get('ir.action').search([])])]})
    t.commit()
PY
  cp db.sqlite "$SEED"
fi
exec trytond -c conf -d db
