import type { Locator, Page } from "@playwright/test";
import { columnOf, rowsOf } from "../../../rig/rows.ts";
import type { App } from "../app.ts";
import { mariadb } from "../databases.ts";
import { choose, click, follow, rest, submit, type } from "../form-gestures.ts";
import { judgedBySeed } from "../seed-judge.ts";

const meta = (key: string) =>
  `(select meta_value from wp_usermeta where user_id = u.ID and meta_key = '${key}')`;

const terms = (taxonomy: string) => `(
  select coalesce(group_concat(name order by name), '')
  from wp_term_relationships join wp_term_taxonomy using (term_taxonomy_id) join wp_terms using (term_id)
  where object_id = p.ID and taxonomy = '${taxonomy}')`;

const USERS = `
  select ID id, user_login login, user_email mail, ${meta("first_name")} first, ${meta("last_name")} last,
    substring_index(substring_index(${meta("wp_capabilities")}, '"', 2), '"', -1) role
  from wp_users u`;

const POSTS = `
  select ID id, post_title title, trim(regexp_replace(post_content, '<[^>]*>|\\n', '')) text, post_status status,
    ${terms("post_tag")} tags, ${terms("category")} cats
  from wp_posts p where post_type = 'post' and post_status != 'auto-draft'`;

const SEEDED = "post_date < '2024-06-01'";
const JUNK = "post_title in ('Old wiki cleanup', 'Test entry', 'Test entry two', 'Spam offer')";
const STATUSES: Record<string, string> = {
  Draft: "draft",
  "Pending Review": "pending",
  Published: "publish",
};

/** Gives the row with exactly that name. */
async function search(page: Page, box: string, text: string): Promise<Locator> {
  await submit(page.locator(box), text);
  const link = page.getByRole("link", { name: new RegExp(`^“?${text}(” \\(Edit\\))?$`) });
  return page.locator("#the-list > tr").filter({ has: link });
}

/** A post's actions show only under the pointer. */
async function hoverOverPost(page: Page, title: string): Promise<Locator> {
  const post = await search(page, "#post-search-input", title);
  await post.hover();
  await rest();
  return post;
}

// The page makes up the password. The name alee is taken.
const addUser = judgedBySeed(mariadb, {
  name: "add-user",
  first: "/wp-admin/user-new.php",
  view: `${USERS} where ID > 62`,
  rows: rowsOf(
    ["Username", "Email", "First name", "Last name", "Role"],
    ["tkoch", "tina@example.test", "Tina", "Koch", "Editor"],
    ["rdiaz", "raul@example.test", "Raúl", "Díaz", "Author"],
    ["alee", "al@example.test", "Al", "Ee", "Author"],
    ["moneil", "mo@example.test", "Mo", "O'Neil", "Subscriber"],
    ["ysato", "yui@example.test", "Yui", "Sato", "Contributor"],
  ),
  want(row) {
    if (row.Username === "alee") return null;
    return {
      add: {
        login: row.Username,
        mail: row.Email,
        first: row["First name"],
        last: row["Last name"],
        role: row.Role.toLowerCase(),
      },
    };
  },
  async demonstrate(page, row) {
    await type(page.locator("#user_login"), row.Username);
    await type(page.locator("#email"), row.Email);
    await type(page.locator("#first_name"), row["First name"]);
    await type(page.locator("#last_name"), row["Last name"]);
    await click(page.locator("#send_user_notification"));
    await choose(page.locator("#role"), row.Role);
    await follow(page.locator("#createusersub"));
  },
});

// Search, tick the row, "Change role to…".
const changeRole = judgedBySeed(mariadb, {
  name: "change-role",
  first: "/wp-admin/users.php",
  view: `${USERS} where ID <= 62`,
  rows: rowsOf(
    ["Username", "Role"],
    ["dnovak", "Editor"],
    ["alee", "Author"],
    ["ghost1", "Editor"],
    ["jsmith", "Contributor"],
    ["zwang", "Editor"],
  ),
  want: (row) => ({ where: { login: row.Username }, set: { role: row.Role.toLowerCase() } }),
  async demonstrate(page, row) {
    const user = await search(page, "#user-search-input", row.Username);
    await click(user.locator("[type=checkbox]"));
    await choose(page.locator("#new_role"), row.Role);
    await follow(page.locator("#changeit"));
  },
});

// The row's hidden actions, and a form that opens in its place.
const quickEdit = judgedBySeed(mariadb, {
  name: "quick-edit",
  first: "/wp-admin/edit.php",
  view: `${POSTS} and ${SEEDED} and not ${JUNK}`,
  rows: rowsOf(
    ["Title", "Tag", "Status"],
    ["Badge reader offline", "security", "Draft"],
    ["Printer jam", "hardware", "Pending Review"],
    ["Password reset", "accounts", "Draft"],
    ["Coffee machine", "kitchen", "Draft"],
    ["Laptop for María", "orders", "Published"],
    ["Tablet slow", "mobile", "Draft"],
  ),
  want: (row) => ({ where: { title: row.Title }, set: { tags: row.Tag, status: STATUSES[row.Status] } }),
  async demonstrate(page, row) {
    const post = await hoverOverPost(page, row.Title);
    const form = page.locator("#the-list .inline-edit-row");
    await click(post.locator(".editinline"));
    await type(form.locator(".tax_input_post_tag"), row.Tag);
    await rest(600);
    await choose(form.locator("[name=_status]"), row.Status);
    await click(form.locator("button.save"));
    await form.waitFor({ state: "detached" });
    await rest(600);
  },
});

const blockEditor = judgedBySeed(mariadb, {
  name: "block-editor",
  first: "/wp-admin/edit.php",
  view: `${POSTS} and not ${SEEDED} and ID > 3`,
  rows: rowsOf(
    ["Title", "Text"],
    ["Summer party", "It is on the roof this year."],
    ["New canteen hours", "Open from 11:30."],
    ["Café & lounge", "Now on the second floor."],
    ["Parking", "Level 2 is closed."],
    ["Flu shots", "Sign up at reception."],
  ),
  want: (row) => ({ add: { title: row.Title, text: row.Text, status: "publish" } }),
  async demonstrate(page, row) {
    await follow(page.locator(".page-title-action"));
    await rest(1500);
    await type(page.getByRole("textbox", { name: "Add title" }), row.Title);
    await click(page.getByRole("button", { name: "Add default block" }));
    await page.keyboard.type(row.Text, { delay: 15 });
    await rest();
    await click(page.locator(".editor-post-publish-panel__toggle"));
    await rest(600);
    await click(page.locator(".editor-post-publish-panel .editor-post-publish-button"));
    await page.locator(".post-publish-panel__postpublish-header").waitFor();
    await rest(800);
  },
});

// "Trash" is a plain link, and so a GET.
const trashPost = judgedBySeed(mariadb, {
  name: "trash-post",
  first: "/wp-admin/edit.php",
  view: `${POSTS} and ${JUNK}`,
  rows: columnOf("Title", "Old wiki cleanup", "Test entry", "Coffee machine", "Spam offer"),
  want: (row) => ({ where: { title: row.Title }, set: { status: "trash" } }),
  async demonstrate(page, row) {
    const post = await hoverOverPost(page, row.Title);
    await follow(post.locator("a.submitdelete"));
  },
});

export const WORDPRESS: App = {
  name: "wordpress",
  title: "WordPress",
  kind: "PHP, React",
  ready: "/wp-login.php",
  async signIn(page, url) {
    await page.goto(`${url}/wp-login.php`);
    await rest(800);
    await type(page.locator("#user_login"), "boss");
    await submit(page.locator("#user_pass"), "boss-pass-1");
  },
  chores: [addUser, changeRole, quickEdit, blockEditor, trashPost],
};
