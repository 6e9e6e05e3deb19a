package io.dragoman.interop.support;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The Chromium on the PATH, driven by Playwright, for the length of a test class. It can reach only loopback. */
public final class Chromium implements BeforeAllCallback, AfterAllCallback {
    private final String names;
    private Playwright playwright;
    private Browser browser;

    /** These made-up names lead to loopback, and no other name leads anywhere. */
    public Chromium(String... madeUpNames) {
        names = Stream.of(madeUpNames)
                .map(name -> "MAP " + name + " " + Broker.HOST + ", ")
                .collect(Collectors.joining("", "", "MAP * ~NOTFOUND, EXCLUDE " + Broker.HOST));
    }

    public Browser browser() {
        return browser;
    }

    @Override
    public void beforeAll(ExtensionContext context) {
        playwright = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(executable())
                        .setArgs(List.of("--host-resolver-rules=" + names, "--no-proxy-server")));
        PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (playwright != null) {
            playwright.close();
        }
    }

    private static Path executable() {
        return Stream.of(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> Path.of(folder, "chromium"))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new AssertionError("chromium is not on the PATH"));
    }
}
