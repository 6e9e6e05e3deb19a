package io.dragoman.kernel.selector;

import io.dragoman.kernel.selector.Condition.Comparison;
import io.dragoman.kernel.selector.Condition.IsNull;
import io.dragoman.kernel.selector.Condition.Junction;
import io.dragoman.kernel.selector.Condition.Not;
import io.dragoman.kernel.selector.Condition.StringTest;
import io.dragoman.kernel.selector.Token.Kind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Reads one selector by recursive descent, and refuses what could never have the right type.
 *
 * <pre>
 * disjunction = conjunction { OR conjunction }
 * conjunction = negation { AND negation }
 * negation    = NOT negation | predicate
 * predicate   = sum [ relation sum | IS [NOT] NULL | [NOT] BETWEEN sum AND sum
 *                   | [NOT] IN "(" string { "," string } ")" | [NOT] LIKE string [ ESCAPE string ] ]
 * sum         = product { ("+" | "-") product }
 * product     = signed { ("*" | "/") signed }
 * signed      = ("+" | "-") signed | "(" disjunction ")" | identifier | literal
 * </pre>
 *
 * <p>Repetition builds flat nodes, so only parentheses, NOT and signs use stack, here and in evaluation.
 */
final class Parser {
    static final int MAX_DEPTH = 100;

    private static final Map<String, Operation> SUMS = Map.of("+", Operation.ADD, "-", Operation.SUBTRACT);
    private static final Map<String, Operation> PRODUCTS = Map.of("*", Operation.MULTIPLY, "/", Operation.DIVIDE);

    private final Lexer lexer;
    private final int maxDepth;
    private Token token;
    private int depth;

    Parser(String text, int maxDepth) {
        this.maxDepth = maxDepth;
        lexer = new Lexer(text);
        token = lexer.next();
    }

    Expression selector() {
        Token start = token;
        Expression condition = disjunction();
        if (token.kind() != Kind.END) {
            throw token.unexpected("AND, OR or the end");
        }
        return require(Type.CONDITION, start, condition);
    }

    private Expression disjunction() {
        return junction("OR", Truth.TRUE, this::conjunction);
    }

    private Expression conjunction() {
        return junction("AND", Truth.FALSE, this::negation);
    }

    private Expression junction(String keyword, Truth decisive, Supplier<Expression> term) {
        Token start = token;
        Expression first = term.get();
        if (!token.is(keyword)) {
            return first;
        }
        List<Expression> terms = new ArrayList<>();
        terms.add(require(Type.CONDITION, start, first));
        while (accept(keyword)) {
            terms.add(read(Type.CONDITION, term));
        }
        return new Junction(decisive, List.copyOf(terms));
    }

    private Expression negation() {
        return accept("NOT") ? new Not(read(Type.CONDITION, () -> nested(this::negation))) : predicate();
    }

    private Expression predicate() {
        Token start = token;
        Expression left = sum();
        for (Relation relation : Relation.values()) {
            if (accept(relation.symbol())) {
                return relation.orders()
                        ? new Comparison(require(Type.NUMBER, start, left), relation, read(Type.NUMBER, this::sum))
                        : new Comparison(left, relation, sum());
            }
        }
        if (accept("IS")) {
            boolean negated = accept("NOT");
            expect("NULL");
            return negateIf(negated, new IsNull(left));
        }
        boolean negated = accept("NOT");
        if (accept("BETWEEN")) {
            return between(require(Type.NUMBER, start, left), negated);
        }
        if (accept("IN")) {
            return negateIf(negated, new StringTest(require(Type.STRING, start, left), strings()::contains));
        }
        if (accept("LIKE")) {
            return negateIf(negated, new StringTest(require(Type.STRING, start, left), pattern()));
        }
        if (negated) {
            throw token.unexpected("BETWEEN, IN or LIKE");
        }
        return left;
    }

    /** As the specification spells it out. NOT BETWEEN is no negation: both are false for a string. */
    private Expression between(Expression value, boolean negated) {
        Expression low = read(Type.NUMBER, this::sum);
        expect("AND");
        Expression high = read(Type.NUMBER, this::sum);
        return new Junction(
                Truth.of(negated),
                List.of(
                        new Comparison(value, negated ? Relation.LESS : Relation.AT_LEAST, low),
                        new Comparison(value, negated ? Relation.GREATER : Relation.AT_MOST, high)));
    }

    private Set<String> strings() {
        expect("(");
        Set<String> strings = new HashSet<>();
        do {
            strings.add(string().text());
        } while (accept(","));
        expect(")");
        return strings;
    }

    private LikePattern pattern() {
        Token pattern = string();
        if (!accept("ESCAPE")) {
            return new LikePattern(pattern, LikePattern.NO_ESCAPE);
        }
        Token escape = string();
        if (escape.text().codePointCount(0, escape.text().length()) != 1) {
            throw escape.unexpected("one character");
        }
        return new LikePattern(pattern, escape.text().codePointAt(0));
    }

    private Expression sum() {
        return arithmetic(SUMS, this::product);
    }

    private Expression product() {
        return arithmetic(PRODUCTS, this::signed);
    }

    private Expression arithmetic(Map<String, Operation> operations, Supplier<Expression> operand) {
        Token start = token;
        Expression first = operand.get();
        List<Arithmetic.Step> steps = new ArrayList<>();
        while (token.kind() == Kind.SYMBOL) {
            Operation operation = operations.get(token.text());
            if (operation == null) {
                break;
            }
            advance();
            steps.add(new Arithmetic.Step(operation, read(Type.NUMBER, operand)));
        }
        return steps.isEmpty() ? first : new Arithmetic(require(Type.NUMBER, start, first), List.copyOf(steps));
    }

    private Expression signed() {
        boolean negative = accept("-");
        if (!negative && !accept("+")) {
            return primary();
        }
        if (token.kind() == Kind.NUMBER) {
            return number(advance(), negative);
        }
        Expression operand = read(Type.NUMBER, () -> nested(this::signed));
        Expression sign = new Constant(negative ? -1L : 1L);
        return new Arithmetic(operand, List.of(new Arithmetic.Step(Operation.MULTIPLY, sign)));
    }

    private Expression primary() {
        if (accept("(")) {
            Expression inner = nested(this::disjunction);
            expect(")");
            return inner;
        }
        if (token.is("TRUE") || token.is("FALSE")) {
            return new Constant(advance().is("TRUE"));
        }
        if (token.is("NULL")) {
            throw token.invalid("NULL is not a value; write IS NULL or IS NOT NULL");
        }
        return switch (token.kind()) {
            case IDENTIFIER -> Field.named(advance().text());
            case STRING -> new Constant(advance().text());
            case NUMBER -> number(advance(), false);
            case SYMBOL, END -> throw token.unexpected("a name or a value");
        };
    }

    private static Expression number(Token literal, boolean negative) {
        Number value = Numerals.literal(literal.text(), negative);
        if (value == null) {
            throw literal.invalid("the number " + literal.shown() + " is malformed or out of range");
        }
        return new Constant(value);
    }

    private Expression nested(Supplier<Expression> rule) {
        if (++depth > maxDepth) {
            throw token.invalid("parentheses, NOT and signs nest at most " + maxDepth + " deep");
        }
        Expression inner = rule.get();
        depth--;
        return inner;
    }

    private Expression read(Type wanted, Supplier<Expression> rule) {
        Token start = token;
        return require(wanted, start, rule.get());
    }

    private static Expression require(Type wanted, Token start, Expression expression) {
        Type found = expression.type();
        if (found != wanted && found != Type.ANY) {
            throw start.invalid("expected " + wanted.description() + ", found " + found.description());
        }
        return expression;
    }

    private static Expression negateIf(boolean negated, Expression condition) {
        return negated ? new Not(condition) : condition;
    }

    private Token string() {
        if (token.kind() != Kind.STRING) {
            throw token.unexpected("a string in single quotes");
        }
        return advance();
    }

    private void expect(String symbol) {
        if (!accept(symbol)) {
            throw token.unexpected("'" + symbol + "'");
        }
    }

    private boolean accept(String symbol) {
        boolean present = token.is(symbol);
        if (present) {
            advance();
        }
        return present;
    }

    private Token advance() {
        Token taken = token;
        token = lexer.next();
        return taken;
    }
}
