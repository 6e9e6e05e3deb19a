package io.dragoman.xmpp;

import static io.dragoman.xmpp.StreamError.Condition.BAD_FORMAT;
import static io.dragoman.xmpp.StreamError.Condition.NOT_WELL_FORMED;
import static io.dragoman.xmpp.StreamError.Condition.POLICY_VIOLATION;
import static io.dragoman.xmpp.StreamError.Condition.RESTRICTED_XML;
import static io.dragoman.xmpp.StreamError.Condition.UNSUPPORTED_ENCODING;

import io.netty.buffer.ByteBuf;
import io.netty.util.ByteProcessor;
import java.util.Set;

/**
 * Looks at each byte before the XML parser does. It finds where tags and stanzas end, and refuses what XMPP forbids and
 * what is too large: the parser would collect a DTD, a comment or a tag of any size before it reported anything. All
 * other faults are the parser's to find.
 *
 * <p>A unit is an XML declaration, the stream's opening or closing tag, or a whole stanza.
 */
final class MarkupScanner implements ByteProcessor {
    private static final String CDATA_START = "[CDATA[";
    private static final String DECLARATION_START = "xml";
    private static final Set<String> PREDEFINED_ENTITIES = Set.of("lt", "gt", "amp", "apos", "quot");
    private static final int LONGEST_ENTITY = 4;

    private enum State {
        TEXT,
        TAG_OPENED,
        START_TAG,
        QUOTED,
        END_TAG,
        ENTITY,
        CDATA_OPENED,
        CDATA,
        DECLARATION
    }

    private final boolean framed;
    private final int maxDepth;
    private final StringBuilder entity = new StringBuilder(LONGEST_ENTITY);

    private State state = State.TEXT;
    private State stateAroundEntity = State.TEXT;
    private boolean headerDue;
    private int maxUnitBytes = Limits.HANDSHAKE_ELEMENT_BYTES;
    private int unitBytes;
    private int depth;
    private byte previous;
    private byte quote;

    // By state: the tag's attributes, the characters matched, or the closing brackets in a row.
    private int count;

    // Both count from the buffer's reader index.
    private int scannedBytes;
    private int readyBytes;

    /** A framed stream, as over WebSocket, has no element around its stanzas. */
    MarkupScanner(boolean framed, int maxDepth) {
        this.framed = framed;
        this.maxDepth = maxDepth;
        restart();
    }

    /** Between units: expects the stream to be opened anew. */
    void restart() {
        headerDue = !framed;
    }

    void limitUnitsTo(int bytes) {
        maxUnitBytes = bytes;
    }

    /**
     * Skips whitespace between units, and says how many bytes the caller must now take from the buffer. They end with a
     * complete tag and belong to one unit.
     */
    int scan(ByteBuf input) {
        while (unitBytes == 0 && input.isReadable() && isWhitespace(input.getByte(input.readerIndex()))) {
            input.skipBytes(1);
        }
        readyBytes = 0;
        input.forEachByte(input.readerIndex() + scannedBytes, input.readableBytes() - scannedBytes, this);
        scannedBytes -= readyBytes;
        return readyBytes;
    }

    /** How many elements of the current stanza are open. */
    int depth() {
        return depth;
    }

    static boolean isWhitespace(byte b) {
        return b == ' ' || b == '\n' || b == '\r' || b == '\t';
    }

    @Override
    public boolean process(byte b) {
        scannedBytes++;
        unitBytes += b > '>' || !isContent(b) ? 1 : XmlWriter.escapedBytes(b, state == State.QUOTED);
        if (unitBytes > maxUnitBytes) {
            throw POLICY_VIOLATION.because("a stanza may have at most " + maxUnitBytes + " bytes");
        }
        if (b < 0 && b >= (byte) 0xF5) {
            throw UNSUPPORTED_ENCODING.because("the stream is not UTF-8");
        }
        switch (state) {
            case TEXT -> inText(b);
            case TAG_OPENED -> afterOpeningBracket(b);
            case START_TAG -> inStartTag(b);
            case QUOTED -> inQuotes(b);
            case END_TAG -> inEndTag(b);
            case ENTITY -> inEntity(b);
            case CDATA_OPENED -> inCdataStart(b);
            case CDATA -> inCdata(b);
            case DECLARATION -> inDeclaration(b);
        }
        previous = b;
        return unitBytes > 0;
    }

    /** A sign that may come bare and has to go out escaped counts at that size, or a stanza could grow fivefold. */
    private boolean isContent(byte b) {
        return switch (state) {
            case TEXT -> b == '>';
            case QUOTED -> b == '>' || (b == '\'' && quote != b);
            case CDATA -> b != '\r';
            default -> false;
        };
    }

    private void inText(byte b) {
        if (b == '<') {
            enter(State.TAG_OPENED);
        } else if (depth == 0) {
            throw BAD_FORMAT.because("there is text outside any stanza");
        } else if (b == '&') {
            startEntity();
        }
    }

    private void afterOpeningBracket(byte b) {
        switch (b) {
            case '/' -> enter(State.END_TAG);
            case '!' -> enter(State.CDATA_OPENED);
            case '?' -> enter(State.DECLARATION);
            default -> {
                enter(State.START_TAG);
                inStartTag(b);
            }
        }
    }

    private void inStartTag(byte b) {
        if (b == '\'' || b == '"') {
            if (++count > Limits.ATTRIBUTES_PER_ELEMENT) {
                throw POLICY_VIOLATION.because(
                        "an element may have at most " + Limits.ATTRIBUTES_PER_ELEMENT + " attributes");
            }
            quote = b;
            state = State.QUOTED;
        } else if (b == '>') {
            if (depth == maxDepth) {
                throw POLICY_VIOLATION.because("elements may nest at most " + maxDepth + " deep (limits.max_nesting)");
            }
            depth += headerDue || previous == '/' ? 0 : 1;
            headerDue = false;
            endTag();
        } else {
            refuseOpeningBracket(b);
        }
    }

    private void inQuotes(byte b) {
        if (b == quote) {
            state = State.START_TAG;
        } else if (b == '&') {
            startEntity();
        } else {
            refuseOpeningBracket(b);
        }
    }

    private void inEndTag(byte b) {
        refuseOpeningBracket(b);
        if (b == '>') {
            depth = Math.max(0, depth - 1);
            endTag();
        }
    }

    private void startEntity() {
        stateAroundEntity = state;
        state = State.ENTITY;
        entity.setLength(0);
    }

    private void inEntity(byte b) {
        if ((b == '#' && entity.isEmpty()) || (b == ';' && PREDEFINED_ENTITIES.contains(entity.toString()))) {
            state = stateAroundEntity;
        } else if (b == ';' || entity.length() == LONGEST_ENTITY) {
            throw RESTRICTED_XML.because("only XML's five predefined entities are allowed");
        } else if (b >= 0 && !Character.isLetterOrDigit(b) && b != '_' && b != '-' && b != '.') {
            throw NOT_WELL_FORMED.because("an & must be written as &amp;");
        } else {
            entity.append((char) b);
        }
    }

    private void inCdataStart(byte b) {
        if (b != CDATA_START.charAt(count++)) {
            throw RESTRICTED_XML.because(b == '-' ? "comments are not allowed" : "a DTD is not allowed");
        }
        if (depth == 0) {
            throw BAD_FORMAT.because("there is text outside any stanza");
        }
        if (count == CDATA_START.length()) {
            enter(State.CDATA);
        }
    }

    private void inCdata(byte b) {
        if (b == '>' && count >= 2) {
            state = State.TEXT;
        }
        count = b == ']' ? count + 1 : 0;
    }

    private void inDeclaration(byte b) {
        int index = count++;
        boolean fits = index < DECLARATION_START.length()
                ? b == DECLARATION_START.charAt(index)
                : index > DECLARATION_START.length() || isWhitespace(b);
        if (!fits || depth > 0 || !(headerDue || framed)) {
            throw RESTRICTED_XML.because("processing instructions are not allowed");
        }
        if (b == '>') {
            endTag();
        }
    }

    private void refuseOpeningBracket(byte b) {
        if (b == '<') {
            throw NOT_WELL_FORMED.because("there is a < inside a tag");
        }
    }

    private void enter(State next) {
        state = next;
        count = 0;
    }

    private void endTag() {
        state = State.TEXT;
        readyBytes = scannedBytes;
        if (depth == 0) {
            unitBytes = 0;
        }
    }
}
