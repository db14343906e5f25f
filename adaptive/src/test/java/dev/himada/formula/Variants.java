package dev.himada.formula;

import dev.himada.api.Storage;
import dev.himada.call.DispatchTable;
import dev.himada.call.FormulaBinding;
import dev.himada.call.FormulaCalls;
import dev.himada.call.MeteredKernel;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import dev.himada.ops.formula.FormulaFamilies;
import dev.himada.ops.language.Script;
import dev.himada.trace.Subject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Runs formulas on each variant that this machine has, with no engine to choose among them. */
final class Variants {
    private static final Map<String, Variant<?>> BY_FAMILY = new HashMap<>();
    private static final Map<String, Object> KERNELS = new HashMap<>();
    static final List<String> NAMES = new ArrayList<>();

    static {
        Workers workers = new Workers(2, null);
        for (Backend backend : ServiceLoader.load(Backend.class)) {
            try {
                Backend.Library library = backend.onDemand() ? null : backend.open();
                for (Family<?> family :
                        library == null ? List.<Family<?>>of() : List.of(FamiliesF32.FORMULA, FamiliesF64.FORMULA)) {
                    for (Variant<?> variant : library.variants(family, workers)) {
                        BY_FAMILY.put(family + variant.name(), variant);
                        if (!NAMES.contains(variant.name())) {
                            NAMES.add(variant.name());
                        }
                    }
                }
            } catch (UnavailableException e) {
                // EveryVariantTest says whether a back end may be missing.
            }
        }
    }

    private Variants() {}

    static FormulaBinding bind(String variant, String text) {
        DispatchTable table = new DispatchTable(new DispatchTable.Resolver() {
            @Override
            @SuppressWarnings("unchecked")
            public <K> MeteredKernel<K> firstUse(Family<K> family, Storage storage, Shape shape) {
                // A formula's kernel takes any storage, whichever it was made for.
                K kernel = (K) KERNELS.computeIfAbsent(
                        family.builtInName() + variant,
                        key -> BY_FAMILY.get(key).kernels().apply(Storage.HEAP));
                return new MeteredKernel<>(kernel, new Subject(family, storage, "", variant, false, false), 1, null);
            }
        });
        return new FormulaBinding(new FormulaCalls(table, new FormulaFamilies()), null, Script.parse(text));
    }
}
