import { render } from "preact";
import { App } from "./app.tsx";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/screens.css";
import "./styles/run.css";
import "./styles/workflow.css";

// A file dropped beside a drop zone would otherwise replace the panel.
for (const type of ["dragover", "drop"] as const) {
  addEventListener(type, (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
}

render(<App />, document.body);
