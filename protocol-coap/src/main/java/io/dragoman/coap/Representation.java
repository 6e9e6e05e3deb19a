package io.dragoman.coap;

import io.dragoman.api.message.Bytes;
import io.dragoman.api.message.Dialect;
import io.dragoman.api.message.Loss;
import io.dragoman.api.message.Message;
import io.dragoman.api.session.Delivery;
import java.nio.ByteBuffer;
import java.util.List;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.Response;
import org.jspecify.annotations.Nullable;

/**
 * What a CoAP client is shown of a message, whole or in blocks (RFC 7959).
 *
 * @param number the broker's for the message, which is its ETag
 * @param location the path that it was sent to, if the client cannot know; otherwise empty
 */
record Representation(Bytes content, int format, long number, List<String> location) {
    static final Dialect DIALECT = new Dialect(
            "CoAP",
            List.of(
                    Loss.ID,
                    Loss.CORRELATION,
                    Loss.REPLY_ADDRESS,
                    Loss.SUBJECT,
                    Loss.GROUP,
                    Loss.CREATION_TIME,
                    Loss.EXPIRY,
                    Loss.PERSISTENCE,
                    Loss.PRIORITY,
                    Loss.PROPERTIES,
                    new Loss("unregistered content types", Representation::hasUnregisteredType),
                    Loss.BODY_STRUCTURE));

    /** With a block of half the usual size, this still fits the 1,152 bytes that every CoAP client takes. */
    static final int MAX_LOCATION_BYTES = 512;

    private static final int LOCATION_BYTES_BESIDE_A_FULL_BLOCK = 80;
    private static final int FULL_BLOCK_BYTES = 1024;
    private static final int OPTION_HEADER_BYTES = 2;

    static Representation of(Delivery delivery, List<String> location) {
        Message message = delivery.message();
        return new Representation(
                message.body().content(), ContentFormats.of(message), delivery.messageNumber(), location);
    }

    static int bytesOf(List<String> location) {
        return location.stream()
                .mapToInt(segment -> OPTION_HEADER_BYTES + Bytes.utf8(segment).length())
                .sum();
    }

    static boolean hasMoreAfter(Response response) {
        BlockOption block = response.getOptions().getBlock2();
        return block != null && block.isM();
    }

    /** Whether it meets a request's Accept option, which may be {@link ContentFormats#NONE}. */
    boolean isAcceptableAs(int accepted) {
        return accepted == ContentFormats.NONE || accepted == format;
    }

    /** The block that was asked for, or else the first, which may be the whole. Throws {@link Rejection}. */
    Response response(@Nullable BlockOption asked) {
        int offset = asked == null ? 0 : asked.getOffset();
        if (offset > 0 && offset >= content.length()) {
            throw new Rejection(ResponseCode.BAD_OPTION, "the content has only " + content.length() + " bytes");
        }
        int largest = bytesOf(location) > LOCATION_BYTES_BESIDE_A_FULL_BLOCK ? FULL_BLOCK_BYTES / 2 : FULL_BLOCK_BYTES;
        int blockBytes = asked == null ? largest : Math.min(asked.getSize(), largest);
        int length = Math.min(blockBytes, content.length() - offset);
        Response response = new Response(ResponseCode.CONTENT);
        response.setPayload(content.slice(offset, length).toArray());
        OptionSet options = response.getOptions()
                .addETag(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
        location.forEach(options::addLocationPath);
        if (format != ContentFormats.NONE) {
            options.setContentFormat(format);
        }
        if (length < content.length()) {
            options.setBlock2(BlockOption.size2Szx(blockBytes), offset + length < content.length(), offset / blockBytes)
                    .setSize2(content.length());
        }
        return response;
    }

    private static boolean hasUnregisteredType(Message message) {
        String contentType = message.contentType();
        return contentType != null && ContentFormats.numberOf(contentType) == ContentFormats.NONE;
    }
}
