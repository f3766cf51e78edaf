#!/usr/bin/env bash
# A stock list made of NiceGUI's (PyPI) own components, with no sign-in. Truth: live.db, and seed.db for how it began.
SOURCE=$(dirname "$(realpath "$0")")/nicegui-stock.py
. "$(dirname "$SOURCE")/field-common.sh"
VENV=$ROOT/nicegui
[ -x "$VENV/bin/nicegui-pack" ] || { python3 -m venv "$VENV"; "$VENV/bin/pip" install -q --prefer-binary nicegui==4.2.0; }
python3 - <<'PY'
import sqlite3
items = [('Stapler', 'Office'), ('Stapler heavy duty', 'Office'), ('Desk lamp', 'Furniture'), ('Desk lamp bulb', 'Furniture'), ('USB cable', 'IT'), ('USB cable', 'IT'),
         ('Café filters', 'Kitchen'), ("Visitor's chair", 'Furniture'), ('Whiteboard', 'Furniture'), ('Label printer', 'IT')]
items += [(f'{thing} {colour}', category) for thing, category in [('Binder', 'Office'), ('Marker', 'Office'), ('Mug', 'Kitchen'), ('Mouse', 'IT'), ('Stool', 'Furniture'), ('Towel', 'Kitchen'), ('Folder', 'Office')]
          for colour in ['black', 'blue', 'green', 'grey', 'red', 'white']]
items += [('Toner', 'IT'), ('Toner XL', 'IT')]
with sqlite3.connect('live.db') as db:
    db.execute('create table items (id integer primary key, sku text not null unique, name text not null, category text not null, shelf text not null, quantity integer not null, reorder integer not null)')
    for i, (name, category) in enumerate(items):
        db.execute('insert into items values (null,?,?,?,?,?,?)', (f'ST-{1001 + i}', name, category, f'{"ABCD"[i % 4]}{1 + i % 7}', (14 + 37 * i) % 211, i % 2))
PY
cp live.db seed.db
serve "$VENV/bin/python" "$SOURCE" "$PORT"
