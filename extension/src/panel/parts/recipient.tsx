import { useId } from "preact/hooks";

type Props = { isOwn: boolean; onChange(isOwn: boolean): void };

/** Whom an export is for, which decides whether it says which rows are done. */
export function Recipient({ isOwn, onChange }: Props) {
  const name = useId();
  const choice = (label: string, own: boolean) => (
    <label class="line">
      <input type="radio" name={name} checked={isOwn === own} onChange={() => onChange(own)} />
      {label}
    </label>
  );
  return (
    <fieldset class="stack tight">
      <legend>Who is the file for?</legend>
      {choice("My other computer, which skips the rows done here", true)}
      {choice("Someone else, who starts with no row done", false)}
    </fieldset>
  );
}
