// The content script, as it is sent to one document.

import { connect } from "./serve";

if (globalThis.mimicRelay) connect(globalThis.mimicRelay, "sent");
