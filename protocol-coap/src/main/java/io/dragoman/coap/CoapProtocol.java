package io.dragoman.coap;

import io.dragoman.api.message.Address;
import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.protocol.Connection;
import io.dragoman.api.protocol.DatagramProtocol;
import io.dragoman.api.settings.Settings;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.jspecify.annotations.Nullable;

/** CoAP, as the host finds it. */
public final class CoapProtocol implements DatagramProtocol {
    private Timing timing = Timing.DEFAULT;

    @Override
    public String name() {
        return "coap";
    }

    @Override
    public void configure(Settings settings) {
        timing = Timing.read(settings);
    }

    @Override
    public @Nullable String spell(Address address) {
        return Paths.spell(address);
    }

    @Override
    public List<Dialect> dialects() {
        return List.of(Representation.DIALECT);
    }

    /** Only a request makes a connection. The challenge is RFC 9175's: 4.01 with an Echo option, to be sent back. */
    @Override
    public void screen(ByteBuf datagram, Stranger sender) {
        byte[] bytes = ByteBufUtil.getBytes(datagram);
        if (Wire.read(bytes, rejection -> sender.reply(Bytes.wrap(rejection))) instanceof Request request) {
            Option echo = request.getOptions().getOtherOption(StandardOptionRegistry.ECHO);
            if (!sender.admit(echo == null ? null : Bytes.wrap(echo.getValue()))) {
                sender.reply(Bytes.wrap(challenge(request, sender.challenge())));
            }
        }
    }

    @Override
    public void serve(Connection connection) {
        connection.pipeline().addLast(new Peer(connection, timing));
    }

    // There is no state to take a message id from, so even an answer that is no ACK has the request's.
    private static byte[] challenge(Request request, Bytes challenge) {
        Response response = new Response(ResponseCode.UNAUTHORIZED);
        response.setToken(request.getToken());
        response.getOptions().addOption(StandardOptionRegistry.ECHO.create(challenge.toArray()));
        return Wire.write(response, request.isConfirmable() ? CoAP.Type.ACK : CoAP.Type.NON, request.getMID());
    }
}
