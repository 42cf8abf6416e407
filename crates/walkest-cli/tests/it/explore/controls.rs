//! The page on a phone, and by keyboard.

use serde_json::{Value, json};

use super::Explorer;
use super::chromium::Chromium;
use crate::support::Folder;

const SETTINGS: &str = "source=complete&graph-nodes=12&budget=6&runs=2&method=nbrw&method=rwrw";

impl Chromium {
    /// Puts a finger down at the first point, draws it through the rest and lifts it.
    fn touch(&mut self, points: &[[f64; 2]]) {
        let kinds = ["touchStart"]
            .into_iter()
            .chain(std::iter::repeat("touchMove"));
        for (kind, [x, y]) in kinds.zip(points) {
            let touch = json!({"type": kind, "touchPoints": [{"x": x, "y": y}]});
            self.call("Input.dispatchTouchEvent", touch);
        }
        self.call(
            "Input.dispatchTouchEvent",
            json!({"type": "touchEnd", "touchPoints": []}),
        );
        self.eval("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    }

    fn press(&mut self, key: &str, code: u8) {
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event =
                json!({"type": kind, "key": key, "windowsVirtualKeyCode": code, "text": text});
            self.call("Input.dispatchKeyEvent", event);
        }
    }

    /// Presses Tab until the focus is on `id`.
    fn tab_to(&mut self, id: &str) {
        let is_reached = (0..100).any(|_| {
            self.press("Tab", 9);
            self.eval("document.activeElement.id") == id
        });
        assert!(is_reached, "{id}");
    }

    /// Where on the screen the walk's last node is. It is the last place at which a ring is drawn.
    fn ringed(&mut self) -> [f64; 2] {
        let place = self.eval(
            "const box = $('#canvas').getBoundingClientRect(); [box.x + ring[0], box.y + ring[1]]",
        );
        serde_json::from_value(place).unwrap()
    }

    fn watch_rings(&mut self) -> Value {
        self.eval(
            "const pen = $('#canvas').getContext('2d'), arc = pen.arc.bind(pen);
             pen.arc = (...circle) => { window.ring = circle; arc(...circle); }; onresize()",
        )
    }
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn a_phone_keeps_names_and_tapped_details_in_view_and_drags_a_zoomed_graph() {
    let (explorer, mut browser) = (Explorer::start(&Folder::with(&[]), ""), Chromium::start());
    let screen = json!({"width": 390, "height": 800, "deviceScaleFactor": 1, "mobile": true});
    browser.call("Emulation.setDeviceMetricsOverride", screen);
    browser.call(
        "Emulation.setTouchEmulationEnabled",
        json!({"enabled": true}),
    );
    browser.visit(&explorer, SETTINGS);
    browser.estimate();
    assert_eq!(browser.eval("document.documentElement.scrollWidth"), 390);
    let name = "const table = $('#table').parentElement; table.scrollLeft = 9999;
                const { left, right } = $('#row-nbrw th').getBoundingClientRect();
                table.scrollLeft > 100 && left >= 0 && right < 195";
    assert_eq!(browser.eval(name), true);

    browser.eval("$('#canvas').scrollIntoView()");
    browser.watch_rings();
    let node = browser.ringed();
    browser.touch(&[node]);
    assert!(browser.is_shown("#tip"));
    assert_eq!(browser.described("#tip")["degree"], "11");

    browser.touch(&[[25.0, 15.0]]);
    assert!(!browser.is_shown("#tip"));
    browser.click("#zoom-in");
    let before = browser.ringed();
    browser.touch(&[
        [100.0, 400.0],
        [130.0, 370.0],
        [160.0, 340.0],
        [190.0, 310.0],
    ]);
    browser.eval("$('#canvas').onkeydown({ key: 'Escape' })");
    let after = browser.ringed();
    assert_eq!(
        [0, 1].map(|axis| (after[axis] - before[axis]).round()),
        [90.0, -90.0]
    );
    browser.assert_clean();
}

#[test]
#[ignore = "needs Chromium, on the path or in WALKEST_CHROMIUM"]
fn the_keyboard_alone_estimates_steps_and_moves_the_graph() {
    let (explorer, mut browser) = (Explorer::start(&Folder::with(&[]), ""), Chromium::start());
    browser.visit(&explorer, SETTINGS);
    browser.tab_to("estimate");
    browser.press("Enter", 13);
    browser.until(&format!("!$('#report').hidden && {}", super::IDLE));
    let end = browser.eval("$('#time').valueAsNumber").as_u64().unwrap();
    for (button, time) in [("back", end - 1), ("step", end)] {
        browser.tab_to(button);
        browser.press("Enter", 13);
        assert_eq!(browser.eval("$('#time').valueAsNumber"), time);
        let node = browser.described("#tip")["node"].take();
        assert!(
            browser.is_shown("#tip") && browser.text("#caption").contains(node.as_str().unwrap())
        );
    }
    browser.tab_to("zoom-in");
    browser.press("Enter", 13);
    browser.tab_to("canvas");
    browser.watch_rings();
    let before = browser.ringed();
    browser.press("ArrowLeft", 37);
    assert_eq!((browser.ringed()[0] - before[0]).round(), 40.0);
    browser.assert_clean();
}
