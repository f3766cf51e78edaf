//! Mouse and keyboard in one tab. Elements are given as script expressions.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::cdp::{Connection, DEADLINE};

const POLL: Duration = Duration::from_millis(20);
const KEYSTROKE: Duration = Duration::from_millis(22);

pub struct Tab {
    browser: Connection,
    session: String,
    /// Before each action; zero when nobody is watching.
    pub pause: Duration,
}

impl Tab {
    pub async fn attach(browser: &Connection, target: &str) -> Result<Self> {
        let options = json!({ "targetId": target, "flatten": true });
        let attached = browser.call(None, "Target.attachToTarget", options).await?;
        let session = attached["sessionId"].as_str().context("could not attach to the tab")?.into();
        let tab = Self { browser: browser.clone(), session, pause: Duration::ZERO };
        // Without this, a tab that is covered or in the background drops clicks.
        tab.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true })).await?;
        Ok(tab)
    }

    /// Takes as long as a person does to look at it.
    pub async fn bring_forward(&self) -> Result<()> {
        self.call("Page.bringToFront", json!({})).await?;
        sleep(self.pause.max(Duration::from_millis(700))).await;
        Ok(())
    }

    pub async fn go_to(&self, url: &str) -> Result<()> {
        self.leave_by(async {
            let outcome = self.call("Page.navigate", json!({ "url": url })).await?;
            match outcome["errorText"].as_str() {
                Some(error) => bail!("could not open {url}: {error}"),
                None => Ok(()),
            }
        })
        .await
    }

    /// Does something that navigates, and waits for the next page, which may look like this one.
    pub async fn leave_by(&self, action: impl Future<Output = Result<()>>) -> Result<()> {
        let started = self.poll("the page", "String(performance.timeOrigin)").await?;
        action.await?;
        self.wait_for("the next page", &format!("String(performance.timeOrigin) !== {started}")).await
    }

    pub async fn click(&self, what: &str, element: &str) -> Result<()> {
        sleep(self.pause).await;
        let centre = format!(
            "((element) => {{
                const box = element.getBoundingClientRect();
                const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
                if (element.contains(document.elementFromPoint(x, y))) return !element.disabled && [x, y];
                element.scrollIntoView({{ block: 'center' }});
                return false;
            }})({element})"
        );
        // The page is still reflowing for a moment after the side panel opens.
        let mut point = self.poll(what, &centre).await?;
        loop {
            sleep(POLL).await;
            let earlier = std::mem::replace(&mut point, self.poll(what, &centre).await?);
            if earlier == point {
                break;
            }
        }
        for (kind, button, count) in
            [("mouseMoved", "none", 0), ("mousePressed", "left", 1), ("mouseReleased", "left", 1)]
        {
            let event =
                json!({ "type": kind, "x": point[0], "y": point[1], "button": button, "clickCount": count });
            self.call("Input.dispatchMouseEvent", event).await?;
        }
        Ok(())
    }

    /// Clicks a field and replaces its text.
    pub async fn fill(&self, what: &str, element: &str, text: &str) -> Result<()> {
        self.click(what, element).await?;
        self.evaluate(&format!("{element}.value && {element}.select()")).await?;
        if self.pause.is_zero() {
            return self.call("Input.insertText", json!({ "text": text })).await.map(drop);
        }
        for letter in text.chars() {
            self.call("Input.insertText", json!({ "text": letter })).await?;
            sleep(KEYSTROKE).await;
        }
        Ok(())
    }

    pub async fn press_enter(&self) -> Result<()> {
        sleep(self.pause).await;
        for (kind, text) in [("keyDown", "\r"), ("keyUp", "")] {
            let event = json!({
                "type": kind, "key": "Enter", "code": "Enter", "windowsVirtualKeyCode": 13, "text": text,
            });
            self.call("Input.dispatchKeyEvent", event).await?;
        }
        Ok(())
    }

    pub async fn wait_for(&self, what: &str, condition: &str) -> Result<()> {
        self.poll(what, &format!("Boolean({condition})")).await.map(drop)
    }

    pub async fn evaluate(&self, expression: &str) -> Result<Value> {
        self.run(expression, false).await
    }

    pub async fn evaluate_as_gesture(&self, expression: &str) -> Result<()> {
        self.run(expression, true).await.map(drop)
    }

    /// Waits for a loaded page in which `expression` is neither false nor an error. It polls because a
    /// promise in the page would not survive a navigation.
    async fn poll(&self, what: &str, expression: &str) -> Result<Value> {
        let expression = format!("document.readyState === 'complete' && ({expression})");
        let started = Instant::now();
        loop {
            match self.evaluate(&expression).await {
                Ok(value) if value != false => return Ok(value),
                _ if started.elapsed() < DEADLINE => sleep(POLL).await,
                Ok(_) => bail!("gave up waiting for {what}"),
                Err(error) => return Err(error.context(format!("gave up waiting for {what}"))),
            }
        }
    }

    async fn run(&self, expression: &str, gesture: bool) -> Result<Value> {
        let options = json!({
            "expression": expression, "returnByValue": true, "awaitPromise": true, "userGesture": gesture,
        });
        let mut outcome = self.call("Runtime.evaluate", options).await?;
        if let Some(details) = outcome.get("exceptionDetails") {
            bail!("{}", details["exception"]["description"].as_str().unwrap_or("a script failed"));
        }
        Ok(outcome["result"]["value"].take())
    }

    async fn call(&self, method: &str, params: Value) -> Result<Value> {
        self.browser.call(Some(&self.session), method, params).await
    }
}
