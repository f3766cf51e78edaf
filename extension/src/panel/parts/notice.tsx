import { CircleAlert, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";

const ICONS = { info: Info, warning: TriangleAlert, problem: CircleAlert };
const ROLES = { info: "status", warning: "status", problem: "alert" } as const;

export function Notice({ tone, children }: { tone: keyof typeof ICONS; children: ComponentChildren }) {
  const Icon = ICONS[tone];
  return (
    <div class={`notice ${tone}`} role={ROLES[tone]}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export function Problem({ text }: { text: string }) {
  return text ? <Notice tone="problem">{text}</Notice> : null;
}

export function Messages({ messages = [] }: { messages?: string[] }) {
  if (messages.length === 0) return null;
  return (
    <Notice tone="info">
      {messages.map((message) => (
        <p key={message}>{message}</p>
      ))}
    </Notice>
  );
}
