import { Table } from "lucide-preact";
import { useState } from "preact/hooks";

type Props = { disabled: boolean; onTab(address: string): void };

/** Lists the open web pages, one of which shows the table. */
export function TabChooser({ disabled, onTab }: Props) {
  const [tabs, setTabs] = useState<chrome.tabs.Tab[]>();
  const list = async (): Promise<void> =>
    setTabs(await chrome.tabs.query({ url: ["http://*/*", "https://*/*"] }));
  if (!tabs) {
    return (
      <button type="button" class="small" disabled={disabled} onClick={list}>
        <Table /> Use a table in a tab
      </button>
    );
  }
  if (tabs.length === 0)
    return (
      <button type="button" class="small" onClick={list}>
        Open the page with the table, then press here
      </button>
    );
  return (
    <ul class="stack tight tabs" aria-label="Open tabs">
      {tabs.map(({ id, title, url = "" }) => (
        <li key={id}>
          <button
            type="button"
            class="entry"
            disabled={disabled}
            onClick={() => {
              setTabs(undefined);
              onTab(url);
            }}
          >
            <span class="grow current">{title || url}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
