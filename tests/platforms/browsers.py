"""The page's main flows in WebKitGTK and Firefox, driven through WebDriver."""

import shutil

import pytest
from selenium import webdriver
from selenium.common import (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from scorekeeper.rules.cards import parse_card, parse_cards
from tests.scorekeeper.game_records import events
from tests.webui.stand_ins import photo, reading, until
from vision.tracking.report import Choice, Foul, Question, Report
from webui.live.actions import Start

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium's own WebKitGTK does

NOT_YET = (
    ElementClickInterceptedException,
    ElementNotInteractableException,
    NoSuchElementException,
    StaleElementReferenceException,
)


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.add_argument("--automation")
    return webdriver.WebKitGTK(
        options=options, service=webdriver.WebKitGTKService(shutil.which("WebKitWebDriver"))
    )


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    options.add_argument("-headless")
    for preference in ("media.navigator.streams.fake", "media.navigator.permission.disabled"):
        options.set_preference(preference, True)
    return webdriver.Firefox(options=options, service=webdriver.FirefoxService(shutil.which("geckodriver")))


@pytest.fixture(scope="module", params=[webkit, firefox])
def driver(request):
    with request.param() as driver:
        print(driver.capabilities["browserName"], driver.capabilities["browserVersion"])
        driver.set_window_size(1280, 1000)
        yield driver


class Page:
    def __init__(self, driver, tools):
        self.driver, self.tools = driver, tools
        self.wait = WebDriverWait(driver, 45, 0.3, NOT_YET).until

    def find(self, path):
        return self.wait(lambda _: self.driver.find_element(By.XPATH, path))

    def tap(self, *names):
        """Each by its label or the start of its text, in the open dialog if there is one."""
        for name in names:
            named = f"[@aria-label='{name}' or starts-with(normalize-space(), '{name}')]"
            inside = "(//dialog[@open] | //div[@id='app'][not(../dialog[@open])])"
            self.wait(lambda _, path=f"{inside}//*[self::button or self::a]{named}": self.click(path), name)

    def click(self, path):
        if self.driver.find_elements(By.CLASS_NAME, "settling"):
            return False
        self.driver.find_element(By.XPATH, path).click()
        return True

    def fill(self, label, text):
        self.find(f"//input[@aria-label='{label}'] | //label[contains(., '{label}')]//input").send_keys(text)

    def shows(self, text, within="body"):
        script = (
            "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent).join(' ')"
        )
        self.wait(lambda _: text in self.driver.execute_script(script, within), text)

    def keep_picture(self, name):
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
        self.driver.save_screenshot(self.tools / f"{self.driver.name}-{name}.png")


@pytest.fixture
def page(driver, url, room, tools):
    driver.get(f"{url}?key={room.host_key}")
    driver.execute_script(
        "window.errors = [];"
        "for (const type of ['error', 'unhandledrejection', 'securitypolicyviolation'])"
        "  addEventListener(type, (e) => errors.push(`${e.message ?? e.reason ?? e.blockedURI}`));"
    )
    yield Page(driver, tools)
    errors = driver.execute_script("return errors")
    driver.get("about:blank")
    assert errors == []


def test_a_match_is_set_up_and_scored_by_taps_and_by_a_photo(page, vision_parts, tmp_path):
    page.shows("Who is playing?")
    page.keep_picture("set-up")
    page.fill("Player 1", "Ann")
    page.fill("Player 2", "Zoë")
    page.tap("Start the match", "Ann", "Zoë\u2019s cards", "king", "2", "Give Ann 12")
    page.shows("12 0", ".standings li > b")
    page.tap("Zoë")
    vision_parts.readings = [reading("QD"), reading("7C", 1)]
    (tmp_path / "hand.jpg").write_bytes(photo())
    page.fill("Photo of the cards", str(tmp_path / "hand.jpg"))
    page.tap("Give Zoë 17", "Score")
    page.shows("Total1217", "table")
    page.tap("History")
    page.shows("Zoë 17")
    page.tap("Checker", "queen of spades", "king of spades", "ace of spades")
    page.shows("Aces are low")


def test_a_watched_hand_is_followed_asked_about_repaired_and_shown_on_the_scoreboard(
    page, room, vision_parts
):
    room.session.act(Start(("North", "East", "South")))
    room.camera.choose("0")
    vision_parts.see(room, events("East meld 5H 6H 7H  discard 2C"))
    page.shows("South", "h1")
    page.tap("Change the 7 of hearts", "7 of diamonds")
    page.shows("A run is all one suit")
    page.tap("Undo")
    page.shows("Took back")
    vision_parts.report = Report(
        question=Question("q", "Which is it?", (Choice("6", "6C"), Choice("8", "8C")), parse_card("6C")),
        fouls=(Foul("f", 0, parse_cards("QS KS AS"), "aces are low", 9.0),),
    )
    page.shows("Which is it?")
    page.keep_picture("table")
    page.tap("Let it stand", "Live picture")
    page.wait(lambda driver: driver.find_element(By.CSS_SELECTOR, ".live img").get_property("naturalWidth"))
    page.tap("Close", "Settings", "Show the scoreboard here")
    page.shows("North0 East0 South0", ".standing")
    page.keep_picture("scoreboard")


def test_the_browser_lends_its_camera(page, vision_parts):
    if page.driver.name != "firefox":
        pytest.skip("WebKitWebDriver has no switch for a fake camera")
    page.wait(lambda _: page.click("//input[@role='switch']"))
    page.tap("This browser")
    assert until(lambda: vision_parts.frame).picture.size
