// Pages whose state is kept by the server.

import { type Row, rowsOf } from "../../../rig/rows.ts";
import { click, rest, type } from "../form-gestures.ts";
import { FIRMS, store, viewState, type Widget } from "./widget.ts";

const PARTS: Record<string, { title: string; price: number }> = {
  "HX-10": { title: "Hinge", price: 4 },
  "HX-100": { title: "Heavy hinge", price: 9 },
  "LT-7": { title: "Latch", price: 6 },
  "PN-2": { title: "Pin", price: 1 },
};

/** SeleniumHQ/selenium-ide#1211. Leaving a changed box posts the whole form back, and only the button stores. */
export const WEB_FORMS: Widget = {
  name: "webforms-autopostback",
  rows: rowsOf(
    ["Code", "Quantity", "Remark"],
    ["LT-7", "12", "North gate"],
    ["HX-10", "30", "Shed"],
    ["HX-100", "1", "Barn door"],
    ["PN-2", "250", "Spares"],
  ),
  page(posted, keep) {
    const value = (id: string) => posted?.[`ctl00$Main$${id}`] ?? (id === "txtQty" ? "1" : "");
    if (value("btnStore")) {
      keep({ Code: value("txtCode"), Quantity: value("txtQty"), Remark: value("txtRemark") });
      return 'Stored. <a href="?">New line</a>';
    }
    const part = PARTS[value("txtCode")];
    const postBack = `onchange="setTimeout(() => __doPostBack(this.name, ''), 0)"`;
    const box = (id: string, label: string, handler = "") =>
      `<tr><td><label for="Main_${id}">${label}</label>
      <td><input name="ctl00$Main$${id}" id="Main_${id}" value="${value(id)}" ${handler}>`;
    return `<form method="post" id="aspnetForm">
      <input type="hidden" name="__EVENTTARGET"><input type="hidden" name="__EVENTARGUMENT">
      <input type="hidden" name="__VIEWSTATE" value="${viewState({ item: part && [part.title, part.price] })}">
      <input type="hidden" name="__EVENTVALIDATION" value="${viewState()}">
      <table>
        ${box("txtCode", "Code", postBack)}<td>${part?.title ?? ""}
        ${box("txtQty", "Quantity", postBack)}<td>${part ? `Total ${part.price * Number(value("txtQty"))}.00` : ""}
        ${box("txtRemark", "Remark")}
      </table>
      <input type="submit" name="ctl00$Main$btnStore" value="Store">
    </form><script>
      function __doPostBack(target) {
        aspnetForm.__EVENTTARGET.value = target;
        aspnetForm.submit();
      }
    </script>`;
  },
  async demonstrate(page, row) {
    for (const column of ["Code", "Quantity"]) {
      await type(page.getByLabel(column), row[column]);
      await page.keyboard.press("Tab");
      await rest(1200);
    }
    await type(page.getByLabel("Remark"), row.Remark);
    await store(page);
  },
};

const GRADES = ["Select one", "Bronze", "Silver", "Gold"];

function facesForm(id: string): string {
  const choose = (grade: string, value: number) =>
    `f.querySelector('select').value = ${value}; document.getElementById('${id}3_label').textContent = '${grade}';
    panel.hidden = true; ab('${id}3')`;
  const tick = `const box = this.parentNode.querySelector('input'); box.checked = !box.checked;
    this.classList.toggle('ui-state-active'); box.dispatchEvent(new Event('change', { bubbles: true })); ab('${id}5')`;
  const choices = GRADES.map(
    (grade, value) => `<li role="option" onclick="${choose(grade, value)}">${grade}`,
  );
  return `<style>
    .ui-helper-hidden-accessible { position: absolute; clip: rect(0 0 0 0); height: 1px; width: 1px; overflow: hidden }
    .ui-chkbox-box, .ui-selectonemenu { display: inline-block; border: 1px solid; min-width: 16px; height: 18px; cursor: pointer }
    .ui-state-active { background: teal }
  </style><form id="f" onsubmit="return false">
    <input type="hidden" name="javax.faces.ViewState" value="${viewState()}">
    <table>
      <tr><td><label for="${id}1">Name</label><td><input id="${id}1" name="${id}1">
      <tr><td>Grade<td><div id="${id}3" class="ui-selectonemenu" onclick="panel.hidden = !panel.hidden">
        <div class="ui-helper-hidden-accessible"><select name="${id}3_input" tabindex="-1" aria-hidden="true">
          ${GRADES.map((grade, value) => `<option value="${value}">${grade}`).join("")}
        </select></div><label id="${id}3_label">Select one</label> ▾</div>
      <tr><td>Preferred<td><div id="${id}5" class="ui-chkbox">
        <div class="ui-helper-hidden-accessible"><input type="checkbox" id="${id}5_input" name="${id}5_input"></div>
        <div class="ui-chkbox-box" onclick="${tick}"><span class="ui-chkbox-icon"></span></div></div>
    </table>
    <button id="${id}9" onclick="ab(this.id)">Store</button>
  </form><ul id="panel" role="listbox" hidden>${choices.slice(1).join("")}</ul><script>
    async function ab(source) {
      const body = new URLSearchParams([["javax.faces.partial.ajax", true], ["javax.faces.source", source], ...new FormData(f)]);
      const response = await fetch("", { method: "POST", headers: { "Faces-Request": "partial/ajax" }, body });
      const [message, state] = new DOMParser().parseFromString(await response.text(), "text/xml").querySelectorAll("update");
      note.textContent = message.textContent;
      f["javax.faces.ViewState"].value = state.textContent;
    }
  </script>`;
}

/**
 * primefaces/primefaces#1980. A drawn tick and menu over hidden inputs, generated names that shift, and every
 * action a POST to one address.
 */
export const JSF: Widget = {
  name: "jsf-widgets",
  rows: rowsOf(
    ["Name", "Grade", "Preferred"],
    [FIRMS[0], "Silver", "yes"],
    [FIRMS[1], "Gold", "no"],
    [FIRMS[2], "Bronze", "yes"],
    [FIRMS[3], "Silver", "no"],
  ),
  page(posted, keep) {
    if (!posted) return facesForm(`f:j_idt${2 + Math.floor(Math.random() * 7)}`);
    const value = (end: string) => Object.entries(posted).find(([name]) => name.endsWith(end))?.[1] ?? "";
    const stores = value("javax.faces.source").endsWith("9");
    if (stores)
      keep({
        Name: value("1"),
        Grade: GRADES[Number(value("3_input"))],
        Preferred: value("5_input") ? "yes" : "no",
      });
    const update = (id: string, text: string) => `<update id="${id}"><![CDATA[${text}]]></update>`;
    const changes = update("msgs", stores ? "Stored" : "") + update("javax.faces.ViewState", viewState());
    return {
      headers: { "content-type": "text/xml" },
      body: `<?xml version="1.0"?><partial-response><changes>${changes}</changes></partial-response>`,
    };
  },
  async demonstrate(page, row) {
    await type(page.getByLabel("Name"), row.Name);
    await click(page.locator(".ui-selectonemenu"));
    await click(page.locator("li", { hasText: row.Grade }));
    if (row.Preferred === "yes") await click(page.locator(".ui-chkbox-box"));
    await store(page);
  },
};

/**
 * phoenixframework/phoenix_live_view#2497, microsoft/playwright#33156. The page is deaf until its socket joins,
 * and what was typed before stays on show, unheard.
 */
export const SOCKET_FORM: Widget = {
  name: "socket-form-deaf",
  rows: rowsOf(
    ["Guest", "Room"],
    ["Ines Varga", "204"],
    ["Tom Okafor", "117"],
    ["Mei Sandhu", "309"],
    ["Lars Quist", "412"],
  ),
  page: () => `<label>Guest <input name="Guest"></label> <label>Room <input name="Room"></label>
    <button id="b">Store</button><script>
      const socket = new WebSocket("ws://" + location.host + "/live");
      const say = (message) => socket.send(JSON.stringify(message));
      socket.onmessage = ({ data }) => {
        if (data !== "joined") return (note.textContent = data);
        onchange = ({ target }) => say({ [target.name]: target.value });
        b.onclick = () => say({ store: 1 });
      };
    </script>`,
  connect(socket, keep) {
    const form: Row = { Guest: "", Room: "" };
    setTimeout(() => socket.send("joined"), 800);
    socket.onMessage((message) => {
      const { store: stores, ...field } = JSON.parse(message);
      Object.assign(form, field);
      if (!stores) return;
      keep({ ...form });
      socket.send("Stored");
    });
  },
  async demonstrate(page, row) {
    await rest(1800);
    await type(page.getByLabel("Guest"), row.Guest);
    await type(page.getByLabel("Room"), row.Room);
    await store(page);
  },
};
