package io.dragoman.interop.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static io.dragoman.interop.console.Devices.to;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.hivemq.client.mqtt.mqtt5.Mqtt5BlockingClient;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import io.dragoman.interop.support.Broker;
import io.dragoman.interop.support.Chromium;
import io.dragoman.interop.support.Cluster;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The console in Chromium, with MQTT clients at work beside it. */
@Tag("system")
class ConsoleTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final Pattern A_RATE_ABOVE_ZERO = Pattern.compile("^[0-9.,]*[1-9]");

    @RegisterExtension
    static final Broker BROKER = new Broker().config("""
            [[route]]
            from = "topic://sensors.>"
            to = "queue://telemetry"

            [[policy]]
            match = "topic://prices"
            pending_limit = 0
            """);

    @RegisterExtension
    static final Chromium CHROMIUM = new Chromium();

    private final Devices devices = new Devices(BROKER);
    private Tab tab;

    @BeforeEach
    void openTab() {
        tab = new Tab(CHROMIUM.browser().newPage(), BROKER);
    }

    @AfterEach
    void closeTab() {
        devices.close();
        tab.close();
    }

    @Test
    void aClusterShowsItsLeadersAndTakesANode() {
        try (Cluster cluster = new Cluster("a")
                        .settings("partitions = 2\nreplicas = 1")
                        .start();
                Tab node = new Tab(CHROMIUM.browser().newPage(), cluster.node("a"))) {
            node.open("cluster");
            assertThat(node.figure("Partitions led").first()).hasText("2");
            cluster.add("b");
            node.button("Add a node…").click();
            node.fill("Name", "b");
            node.fill("Address", cluster.address("b"));
            node.confirm("Add");
            assertThat(node.rows().nth(1).locator(".badge")).hasText(new String[] {"joining", "out of reach"});
            assertThat(node.all(".callout")).containsText("b is out of reach");
            node.button("Remove…").click();
            node.confirm("Remove");
            assertThat(node.figure("Within reach").last()).hasText("of 1 member");
        }
        tab.open("cluster");
        assertThat(tab.all(".empty")).containsText("This is a single broker");
        tab.page().close();
        tab.forgiveFailedRequests();
    }

    @Test
    void readingsMoveTheNumbersAndCanBeTracedBrowsedAndPurged() {
        Mqtt5BlockingClient device = devices.connect("thermometer");
        tab.open("trace?client=thermometer");
        tab.button("Start tracing").click();
        assertThat(tab.all(".empty")).containsText("Listening");
        device.publish(to("sensors/7", "{\"serial\":12345678901234567890}").build());
        device.publish(to("nowhere", "lost").build());
        assertThat(tab.all(".journeys > li").last().locator(".badge"))
                .containsText(new String[] {"received", "routed", "stored"});
        tab.page().getByLabel("Only problems").check();
        assertThat(tab.all(".journeys > li")).hasText(Pattern.compile("topic://nowhere.*matched by nobody"));
        discardTrace();

        tab.follow("Overview");
        publishUntilItMoves(device, tab.figure("Received/s"));
        assertThat(tab.all(".chart canvas")).hasCount(4);
        assertThat(tab.all(".legend li:has-text('mqtt') b")).hasText("1");
        tab.follow("Flow");
        publishUntilItMoves(device, tab.all(".flow .labels .busy text"));
        assertThat(tab.all(".flow .nodes .route")).hasCount(1);

        tab.follow("queue://telemetry");
        tab.page().locator("tbody").getByText("telemetry").click();
        tab.all(".opener").first().click();
        assertThat(tab.all("pre")).hasText("{ \"serial\": 12345678901234567890 }");
        tab.button("Hex").click();
        assertThat(tab.all("pre")).containsText("000000 7b 22 73 65");
        tab.page().keyboard().press("Escape");
        tab.button("Purge").click();
        tab.confirm("Purge");
        assertThat(tab.all(".empty")).containsText("No message is waiting");
        assertThat(depthOf("telemetry")).isZero();
    }

    @Test
    void whatClientsWriteStaysText() {
        String hostile = MARKUP + "\"&?%\u202e";
        String shown = MARKUP + "\"&?%\\u202e";
        tab.open("trace?client=" + encoded(hostile));
        tab.button("Start tracing").click();
        assertThat(tab.all(".empty")).containsText("Listening");
        Mqtt5BlockingClient device = devices.connect(hostile);
        device.subscribeWith().topicFilter(hostile).send();
        device.publish(to(hostile, MARKUP).retain(true).build());
        device.publish(to("$queue/" + hostile, MARKUP + "\u001b[31m\nred")
                .userProperties()
                .add(hostile, hostile)
                .applyUserProperties()
                .build());
        assertThat(tab.all(".journeys")).containsText("queue://" + shown);
        discardTrace();

        for (String view : List.of("Flow", "Topics", "Subscriptions", "Retained", "Connections", "Sessions", "Store")) {
            tab.follow(view);
            assertThat(tab.all("h1")).containsText(view);
            assertThat(tab.all("main")).containsText(shown);
            assertThat(tab.all("main img")).hasCount(0);
        }
        tab.follow("Queues");
        tab.follow(shown);
        assertThat(tab.all("h1")).hasText(shown);
        tab.all(".opener").click();
        assertThat(tab.all("pre")).hasText(MARKUP + "\\u001b[31m\nred");
        assertThat(tab.all("dialog .facts").last()).hasText(shown + shown + " string");
        assertThat(tab.all("main img, dialog img")).hasCount(0);
    }

    @Test
    void theBrowserItselfRefusesMarkup() {
        try (Page page = CHROMIUM.browser().newPage()) {
            tab.open("plugins");
            assertThat(tab.rows().filter(having("mqtt"))).containsText("started");
            page.navigate(tab.page().url());

            assertThatThrownBy(() -> page.evaluate("document.body.innerHTML = '<b>bold</b>'"))
                    .hasMessageContaining("TrustedHTML");
        }
    }

    @Test
    void aMessageFromTheFormCanBeRetriedMovedDownloadedAndDeleted() throws Exception {
        tab.open("send?address=queue://work");
        tab.fill("Body", "not Base64!");
        tab.page().getByLabel("Encoding").selectOption("base64");
        tab.button("Send").click();
        assertThat(tab.all("[aria-invalid]")).hasAttribute("name", "body");
        tab.forgiveFailedRequests();
        tab.fill("Body", "AP8=");
        tab.button("Add a property").click();
        tab.fill("Property name", "weight");
        tab.page().getByLabel("Property type").selectOption("number");
        tab.fill("Property value", "7");
        tab.all("summary").click();
        tab.fill("Expires after, in ms", "1");
        tab.button("Send").click();
        assertThat(tab.all("#toast")).hasText("Sent to queue://work.");
        await().until(() -> BROKER.http("GET", "/api/v1/queues/DLQ").statusCode() == 200);

        openQueue("DLQ");
        tab.button("00 ff").click();
        tab.all("dialog").getByText("Retry…").click();
        tab.confirm("Retry");
        assertThat(tab.all("#toast")).hasText("Retried 1 message.");

        openQueue("work");
        tab.button("Pause").click();
        assertThat(tab.button("Resume")).isFocused();
        tab.all("[type=search]").fill("weight > 5");
        assertThat(tab.page()).hasURL(Pattern.compile("selector=weight"));
        tab.button("Move…").click();
        tab.fill("To", "queue://parked");
        tab.confirm("Move");
        assertThat(tab.all("#toast")).hasText("Moved 1 message.");

        openQueue("parked");
        tab.button("00 ff").click();
        var download = tab.page().waitForDownload(() -> tab.button("Download").click());
        assertThat(Files.readAllBytes(download.path())).containsExactly(0, 255);
        tab.button("Delete").click();
        tab.confirm("Delete");
        assertThat(tab.all(".empty")).containsText("No message is waiting");
        assertThat(List.of(depthOf("parked"), depthOf("DLQ"), depthOf("work"))).containsOnly(0);
    }

    @Test
    void aSlowConsumerIsMarkedAndCanBeSentAway() {
        Mqtt5BlockingClient laggard = devices.stalledOn("prices", "laggard");
        Mqtt5BlockingClient ticker = devices.connect("ticker");
        tab.open("subscriptions?slow=true");
        tab.page().waitForCondition(() -> {
            ticker.publish(to("prices", "1").retain(true).build());
            return tab.rows().count() > 0;
        });
        assertThat(tab.rows()).containsText(Pattern.compile("laggard.*slow"));

        removeOnlyRow("connections?filter=laggard", "Close");
        await().until(() -> !laggard.getState().isConnected());
        removeOnlyRow("subscriptions?filter=laggard", "Delete");
        removeOnlyRow("retained?filter=prices", "Clear");
        removeOnlyRow("sessions?filter=ticker", "Delete");
        await().until(() -> !ticker.getState().isConnected());
    }

    @Test
    void aLongListIsPagedAndFilteredAndARefreshDisturbsNothing() {
        for (int number = 100; number < 160; number++) {
            BROKER.http("PUT", "/api/v1/queues/many." + number);
        }
        tab.page().setViewportSize(375, 600);
        tab.open("queues");
        tab.page().keyboard().press("/");
        tab.page().keyboard().type("many");
        assertThat(tab.page()).hasURL(Pattern.compile("filter=many$"));
        assertThat(tab.rows().last()).containsText("many.149");
        tab.button("Next").press("Enter");
        assertThat(tab.rows()).hasCount(10);
        assertThat(tab.page().evaluate("document.documentElement.scrollWidth")).isEqualTo(375);

        Locator row = tab.rows().filter(having("many.159"));
        row.locator("a").focus();
        row.locator("a").selectText();
        Object scrolled = tab.page().evaluate("scrollY");
        devices.connect("filler").publish(to("$queue/many/159", "one").build());

        assertThat(row.locator("td").nth(1)).hasText("1");
        assertThat(row.locator("a")).isFocused();
        assertThat(tab.page().evaluate("[String(getSelection()), scrollY]")).isEqualTo(List.of("many.159", scrolled));
    }

    @Test
    void onlyWhatIsOnViewIsPolled() {
        tab.page().clock().install();
        tab.open("overview");
        assertThat(tab.all(".chart canvas")).hasCount(4);
        tab.follow("Plugins");
        assertThat(tab.rows().first()).isVisible();
        setHidden(true);
        int before = tab.requests().size();

        tab.page().clock().runFor("01:00");
        tab.page().evaluate("fetch('healthz').then(answer => answer.status)");
        tab.page().waitForResponse("**/plugins*", () -> setHidden(false));

        assertThat(tab.requests().get(before)).endsWith("/healthz");
        assertThat(tab.requests().stream().skip(before + 1)).allMatch(url -> url.contains("/plugins"));
    }

    @Test
    void itSaysWhenTheBrokerIsGoneOrWantsALogin() {
        var login = new Browser.NewPageOptions().setHttpCredentials("olga", "open sesame");
        var wrongLogin = new Browser.NewPageOptions().setHttpCredentials("olga", "open barley");
        try (Broker broker = new Broker().start()) {
            tab.page().close();
            tab = new Tab(CHROMIUM.browser().newPage(wrongLogin), broker);
            tab.open("queues");
            assertThat(tab.all(".empty")).containsText("No queues yet");

            broker.kill();
            assertThat(tab.all("#outage"))
                    .containsText("No answer came from " + Broker.HOST + ":" + broker.adminPort());
            broker.config("""
                    [[auth.user]]
                    name = "olga"
                    password_hash = "%s"
                    roles = ["admin"]
                    """.formatted(hashOf("open sesame"))).start();
            assertThat(tab.all("#outage")).containsText("You need to log in");
            tab.forgiveFailedRequests();

            try (Tab operator = new Tab(CHROMIUM.browser().newPage(login), broker)) {
                operator.open("send?address=queue://hello");
                operator.button("Send").click();
                assertThat(operator.all("#toast")).hasText("Sent to queue://hello.");
            }
        }
    }

    /** Playwright keeps every tab visible, so the page is told what the browser would tell it. */
    private void setHidden(boolean hidden) {
        tab.page().evaluate("""
                value => {
                  Object.defineProperty(document, "hidden", {value, configurable: true});
                  document.dispatchEvent(new Event("visibilitychange"));
                }""", hidden);
    }

    private void openQueue(String name) {
        tab.open("queue?name=" + name);
        assertThat(tab.all("h1")).hasText(name);
    }

    private void removeOnlyRow(String place, String verb) {
        tab.open(place);
        tab.rows().getByText(verb).click();
        tab.confirm(verb);
        assertThat(tab.all(".empty")).containsText("Nothing matches");
    }

    private void discardTrace() {
        tab.follow("Traces");
        tab.rows().getByText("Discard").click();
        assertThat(tab.all(".empty")).containsText("No traces");
    }

    private void publishUntilItMoves(Mqtt5BlockingClient device, Locator rate) {
        tab.page().waitForCondition(() -> {
            device.publish(to("sensors/7", "21.5").build());
            return rate.allTextContents().stream().limit(1).anyMatch(A_RATE_ABOVE_ZERO.asPredicate());
        });
    }

    private static String hashOf(String password) {
        return Broker.startCommand("passwd", "--iterations", 1000)
                .input(password)
                .awaitExit()
                .succeeded()
                .strip();
    }

    private static int depthOf(String queue) {
        return BROKER.admin("/api/v1/queues/" + queue).get("depth").asInt();
    }

    private static Locator.FilterOptions having(String text) {
        return new Locator.FilterOptions().setHasText(text);
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
