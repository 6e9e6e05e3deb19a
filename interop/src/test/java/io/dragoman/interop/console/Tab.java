package io.dragoman.interop.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import io.dragoman.interop.support.Broker;
import java.util.ArrayList;
import java.util.List;

/** The console in a browser's tab. Closing fails the test if the page logged an error or asked another origin. */
final class Tab implements AutoCloseable {
    private final Page page;
    private final String origin;
    private final List<String> errors = new ArrayList<>();
    private final List<String> requests = new ArrayList<>();

    Tab(Page page, Broker broker) {
        this.page = page;
        origin = "http://" + Broker.HOST + ":" + broker.adminPort() + "/";
        page.onRequest(request -> requests.add(request.url()));
        page.onPageError(errors::add);
        page.onConsoleMessage(message -> {
            if (message.type().equals("error")) {
                errors.add(message.text());
            }
        });
    }

    Page page() {
        return page;
    }

    /** Goes to a place, such as {@code queue?name=orders}. */
    void open(String place) {
        page.navigate(origin + "#/" + place);
    }

    void follow(String link) {
        page.getByRole(AriaRole.LINK, exactly(link)).last().click();
    }

    /** The last of that name, which is the one in the topmost dialog. */
    Locator button(String name) {
        return page.getByRole(AriaRole.BUTTON, exactly(name)).last();
    }

    void confirm(String verb) {
        page.locator("dialog.question button").getByText(verb).click();
    }

    void fill(String label, String value) {
        page.getByLabel(label, new Page.GetByLabelOptions().setExact(true)).fill(value);
    }

    /** A large figure, and the note under it. */
    Locator figure(String label) {
        return page.locator(".figures dt:text-is('" + label + "') ~ dd");
    }

    Locator rows() {
        return page.locator("tbody tr");
    }

    Locator all(String selector) {
        return page.locator(selector);
    }

    List<String> requests() {
        return List.copyOf(requests);
    }

    /** The browser logs each request that fails, even if the page deals with it. */
    void forgiveFailedRequests() {
        errors.removeIf(error -> error.startsWith("Failed to load resource"));
    }

    @Override
    public void close() {
        page.close();
        assertThat(errors).as("errors in the browser's console").isEmpty();
        assertThat(requests).isNotEmpty().allMatch(url -> url.startsWith(origin));
    }

    private static Page.GetByRoleOptions exactly(String name) {
        return new Page.GetByRoleOptions().setName(name).setExact(true);
    }
}
