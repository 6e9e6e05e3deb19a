package io.dragoman.admin;

import io.dragoman.api.message.AddressPattern;
import io.dragoman.kernel.trace.Party;
import io.dragoman.kernel.trace.TraceEvent;
import io.dragoman.kernel.trace.Tracer;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Traces. It runs on the admin thread. */
final class TraceResources {

    private static final long DEFAULT_SECONDS = 60;
    private static final long MAX_SECONDS = 3600;

    private TraceResources() {}

    static CompletableFuture<Answer> start(Call call) {
        Form form = Form.parse(call.body(), "address", "client", "seconds");
        Tracer.Request request = new Tracer.Request(
                form.parsed("address", AddressPattern::parse).orElse(null),
                form.text("client").orElse(null),
                Duration.ofSeconds(form.number("seconds", 1, MAX_SECONDS).orElse(DEFAULT_SECONDS)));
        return ask(call, tracer -> tracer.start(request))
                .thenApply(trace -> Answer.ok(view(trace)).withStatus(HttpResponseStatus.CREATED));
    }

    static CompletableFuture<Answer> list(Call call) {
        return ask(call, Tracer::list).thenApply(traces -> Page.showAll(traces, null, TraceResources::view));
    }

    static CompletableFuture<Answer> read(Call call) {
        long id = call.id();
        long after = call.text("cursor").isEmpty() ? 0 : call.number("cursor", 0, Long.MAX_VALUE, 0);
        int limit = Page.limitOf(call);
        Backstage broker = call.broker();
        return broker.show(
                "trace " + id,
                () -> broker.inspector().withTracer(tracer -> tracer.read(id, after, limit)),
                TraceResources::view);
    }

    static CompletableFuture<Answer> stop(Call call) {
        long id = call.id();
        return call.broker()
                .delete("trace " + id, () -> call.broker().inspector().withTracer(tracer -> tracer.stop(id)));
    }

    private static <T> CompletableFuture<T> ask(Call call, Function<Tracer, T> work) {
        return call.broker().ask(() -> call.broker().inspector().withTracer(work));
    }

    private static Json view(Tracer.Status trace) {
        return Json.of("id", trace.id())
                .with("address", trace.address())
                .with("client", trace.client())
                .with("ends_at", trace.endsAt())
                .with("active", trace.active())
                .with("events", trace.events());
    }

    private static Json view(Tracer.Reading reading) {
        return new Json()
                .withEach("items", reading.events(), TraceResources::view)
                .with("next", Long.toString(reading.last()))
                .with("missed", reading.missed())
                .with("active", reading.active());
    }

    private static Json view(TraceEvent event) {
        Party party = event.party();
        return Json.of("sequence", event.sequence())
                .with("time", event.time())
                .with("message", event.message())
                .with("step", Json.word(event.step()))
                .with("address", event.address())
                .with("client", party == null ? null : party.clientId())
                .with("protocol", party == null ? null : party.protocol())
                .with("detail", event.detail());
    }
}
