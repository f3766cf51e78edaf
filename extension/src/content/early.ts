// The content script, as the browser starts it in each new page of a site that a run is working on.

import "./stub";
import { connect } from "./serve";

// A page that is slow to begin has been sent the script meanwhile.
if (globalThis.mimicRelay && !globalThis.mimicDisconnect) connect(globalThis.mimicRelay, "early");
