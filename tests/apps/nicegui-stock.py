"""A stock list over live.db in the working folder. Usage: nicegui-stock.py PORT."""

import sqlite3
import sys

from nicegui import ui

CATEGORIES = ["Furniture", "IT", "Kitchen", "Office"]
BLANK = {"id": None, "sku": "", "name": "", "category": None, "shelf": "", "quantity": 0, "reorder": False}
COLUMNS = [
    {"name": name, "field": name, "label": label, "sortable": True, "align": "left"}
    for name, label in [("sku", "SKU"), ("name", "Name"), ("category", "Category"), ("shelf", "Shelf"), ("quantity", "Quantity")]
] + [{"name": "actions", "label": "", "align": "right"}]
SAVE = """
  insert into items values (:id, :sku, :name, :category, :shelf, :quantity, :reorder)
  on conflict (id) do update set sku = :sku, name = :name, category = :category, shelf = :shelf, quantity = :quantity, reorder = :reorder
"""

db = sqlite3.connect("live.db", check_same_thread=False)
db.row_factory = sqlite3.Row


def items():
    return [dict(item, reorder=bool(item["reorder"])) for item in db.execute("select * from items order by name, id")]


@ui.page("/")
def stock():
    editing = None

    def edit(item):
        nonlocal editing
        editing = item["id"]
        heading.text = "Edit item" if editing else "New item"
        for name, field in fields.items():
            field.value = item[name]
        dialog.open()

    def save():
        item = {name: field.value for name, field in fields.items()}
        if not (item["sku"] and item["name"] and item["category"]):
            ui.notify("SKU, name and category are required", type="negative")
        elif item["quantity"] is None or item["quantity"] < 0:
            ui.notify("Quantity must be zero or more", type="negative")
        else:
            try:
                with db:
                    db.execute(SAVE, {**item, "id": editing})
            except sqlite3.IntegrityError:
                ui.notify(f"SKU {item['sku']} is already in use", type="negative")
            else:
                table.rows = items()
                dialog.close()
                ui.notify("Item saved", type="positive")

    with ui.dialog() as dialog, ui.card().classes("w-96 items-stretch"):
        heading = ui.label().classes("text-h6")
        fields = {
            "sku": ui.input("SKU"),
            "name": ui.input("Name"),
            "category": ui.select(CATEGORIES, label="Category"),
            "shelf": ui.input("Shelf"),
            "quantity": ui.number("Quantity", precision=0),
            "reorder": ui.switch("Reorder automatically"),
        }
        with ui.row().classes("justify-end"):
            ui.button("Cancel", on_click=dialog.close).props("flat")
            ui.button("Save", on_click=save)

    with ui.header():
        ui.label("Stock room").classes("text-h6")
    with ui.row().classes("w-full items-center justify-between"):
        search = ui.input("Search").props("clearable")
        ui.button("New item", icon="add", on_click=lambda: edit(BLANK))
    table = ui.table(columns=COLUMNS, rows=items(), row_key="id", pagination=10).classes("w-full")
    search.bind_value_to(table, "filter")
    with table.add_slot("body-cell-actions"), table.cell("actions"):
        ui.button("Edit").props("flat dense").on("click", js_handler="() => emit(props.row)", handler=lambda event: edit(event.args))


ui.run(host="127.0.0.1", port=int(sys.argv[1]), title="Stock room", show=False, reload=False)
