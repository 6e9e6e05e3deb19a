package io.dragoman.testkit;

import static java.util.Objects.requireNonNull;

import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Starts a {@link Rig} for a class, gives each of its cases a {@link Trial}, and ends that after the case. */
final class TrialResolver implements BeforeAllCallback, BeforeEachCallback, ParameterResolver, AfterEachCallback {
    private static final ExtensionContext.Namespace OWN = ExtensionContext.Namespace.create(TrialResolver.class);

    @Override
    public void beforeAll(ExtensionContext context) throws Exception {
        // A class nested in the author's has this extension too, and shares the rig.
        if (context.getTestInstance().orElse(null) instanceof ProtocolConformance suite) {
            context.getStore(OWN).put(Rig.class, Rig.start(suite));
        }
    }

    @Override
    public void beforeEach(ExtensionContext context) throws Exception {
        Rig rig = requireNonNull(context.getStore(OWN).get(Rig.class, Rig.class));
        context.getStore(OWN).put(Trial.class, new Trial(rig));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Trial.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return requireNonNull(context.getStore(OWN).get(Trial.class));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        Trial trial = context.getStore(OWN).remove(Trial.class, Trial.class);
        if (trial != null) {
            trial.end();
        }
    }
}
