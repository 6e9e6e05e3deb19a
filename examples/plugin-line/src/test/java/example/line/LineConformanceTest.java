package example.line;

import io.dragoman.testkit.Feature;
import io.dragoman.testkit.PluginJars;
import io.dragoman.testkit.ProtocolClient;
import io.dragoman.testkit.ProtocolConformance;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;

class LineConformanceTest extends ProtocolConformance {
    @Override
    protected Path pluginJar(Path folder) throws IOException {
        return PluginJars.pack("line", LineProtocol.class, folder);
    }

    @Override
    protected ProtocolClient connect(InetSocketAddress broker, String user, String password) throws Exception {
        return new LineClient(broker, user, password);
    }

    @Override
    protected Map<Feature, String> lacks() {
        String reason = "a message is one line of text";
        return Map.of(
                Feature.BINARY_BODIES, reason,
                Feature.BODY_KINDS, reason,
                Feature.PROPERTIES, reason,
                Feature.CONTENT_TYPE, reason,
                Feature.REPLY_ADDRESS, reason,
                Feature.CORRELATION, reason,
                Feature.REDELIVERY_MARK, reason);
    }

    @Override
    protected int maxBodyBytes() {
        return 60_000;
    }
}
