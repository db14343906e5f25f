package dev.himada.springai;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionEvaluationReport;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Import;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.core.type.MethodMetadata;
import org.springframework.core.type.classreading.CachingMetadataReaderFactory;
import org.springframework.core.type.classreading.MetadataReaderFactory;
import org.springframework.util.ClassUtils;

/**
 * The bean methods of the other auto-configurations on the class path, apart from those that the application excludes. They are read
 * from class files, because a configuration that backs off often names classes that are missing.
 */
final class AutoConfiguredBeans {
    /** A bean method, and whether a condition on its configuration is already known to fail. */
    record Declared(MethodMetadata method, boolean backsOff) {}

    private final ConditionContext context;
    private final MetadataReaderFactory files;
    private final Map<String, ConditionEvaluationReport.ConditionAndOutcomes> outcomes;
    private final Set<String> seen = new HashSet<>();
    private final List<Declared> declared = new ArrayList<>();

    AutoConfiguredBeans(ConditionContext context) {
        this.context = context;
        this.files = new CachingMetadataReaderFactory(context.getResourceLoader());
        ConditionEvaluationReport report =
                ConditionEvaluationReport.get(Objects.requireNonNull(context.getBeanFactory()));
        this.outcomes = report.getConditionAndOutcomesBySource();
        seen.addAll(report.getExclusions());
        seen.add(HimadaVectorStoreAutoConfiguration.class.getName());
        ImportCandidates.load(AutoConfiguration.class, context.getClassLoader())
                .forEach(name -> read(name).forEach(type -> visit(type, false)));
        // These were imported by name, and no jar lists them.
        outcomes.keySet().stream()
                .flatMap(this::read)
                .filter(type -> type.isAnnotated(AutoConfiguration.class.getName()))
                .forEach(type -> visit(type, false));
    }

    private Stream<AnnotationMetadata> read(String name) {
        // Boot's own configurations are the most, and know nothing of Spring AI.
        if (name.startsWith("org.springframework.boot.") || name.startsWith("java.") || seen.contains(name)) {
            return Stream.empty();
        }
        try {
            return Stream.of(files.getMetadataReader(name).getAnnotationMetadata());
        } catch (IOException e) {
            return Stream.empty();
        }
    }

    private void visit(AnnotationMetadata type, boolean outerBacksOff) {
        seen.add(type.getClassName());
        var outcome = outcomes.get(type.getClassName());
        boolean backsOff = outerBacksOff || (outcome != null && !outcome.isFullMatch());
        type.getAnnotatedMethods(Bean.class.getName()).forEach(method -> declared.add(new Declared(method, backsOff)));
        List<String> parts = new ArrayList<>(List.of(type.getMemberClassNames()));
        type.getAnnotations().stream(Import.class)
                .forEach(imports -> parts.addAll(List.of(imports.getStringArray(MergedAnnotation.VALUE))));
        parts.add(Objects.requireNonNullElse(type.getSuperClassName(), Object.class.getName()));
        parts.forEach(part -> read(part).forEach(inner -> visit(inner, backsOff)));
    }

    /** Returns the methods that make a type. A class that is missing is judged by the end of its name. */
    List<Declared> of(Class<?> wanted) {
        return declared.stream()
                .filter(bean -> {
                    String name = bean.method.getReturnTypeName();
                    try {
                        return wanted.isAssignableFrom(ClassUtils.forName(name, context.getClassLoader()));
                    } catch (ClassNotFoundException | LinkageError e) {
                        return name.endsWith(wanted.getSimpleName());
                    }
                })
                .toList();
    }
}
