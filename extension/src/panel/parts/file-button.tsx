import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

type Props = {
  accept: string;
  disabled?: boolean;
  small?: boolean;
  onFile(file: File): void;
  children: ComponentChildren;
};

export function FileButton({ accept, disabled, small, onFile, children }: Props) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button
        type="button"
        class={small ? "small" : ""}
        disabled={disabled}
        onClick={() => input.current?.click()}
      >
        {children}
      </button>
      <input
        ref={input}
        type="file"
        accept={accept}
        hidden
        onChange={({ currentTarget }) => {
          const file = currentTarget.files?.[0];
          // Otherwise choosing the same file again, after correcting it, would do nothing.
          currentTarget.value = "";
          if (file) onFile(file);
        }}
      />
    </>
  );
}
