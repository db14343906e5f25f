package dev.himada.springai;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.vectorstore.VectorStore;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.condition.ConditionOutcome;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SpringBootCondition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.ConfigurationCondition;
import org.springframework.context.annotation.Primary;
import org.springframework.core.type.AnnotatedTypeMetadata;
import org.springframework.core.type.MethodMetadata;
import org.springframework.util.ClassUtils;

/** When {@link HimadaVectorStoreAutoConfiguration} supplies a store. */
final class StoreConditions {
    static final String TYPE = "spring.ai.vectorstore.type";

    private StoreConditions() {}

    /** An application that has a database's starter expects its data to last, even if that starter backs off. */
    static final class NoOtherStarter extends SpringBootCondition implements ConfigurationCondition {
        @Override
        public ConfigurationPhase getConfigurationPhase() {
            return ConfigurationPhase.REGISTER_BEAN;
        }

        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            if (context.getEnvironment().containsProperty(TYPE)) {
                return ConditionOutcome.match(TYPE + " chooses the store");
            }
            return new AutoConfiguredBeans(context)
                    .of(VectorStore.class).stream()
                            .findFirst()
                            .map(other ->
                                    ConditionOutcome.noMatch(other.method().getDeclaringClassName()
                                            + " configures another store; set " + TYPE + "=himada to use Himada's"))
                            .orElseGet(() -> ConditionOutcome.match("no other store is auto-configured"));
        }
    }

    /** Foresees whether there will be one model, from those that exist and those that later auto-configurations declare. */
    static final class OneModelExpected extends SpringBootCondition {
        @Override
        public ConditionOutcome getMatchOutcome(ConditionContext context, AnnotatedTypeMetadata metadata) {
            ConfigurableListableBeanFactory beans = Objects.requireNonNull(context.getBeanFactory());
            List<BeanDefinition> models = models(beans);
            for (var bean : new AutoConfiguredBeans(context).of(EmbeddingModel.class)) {
                if (!bean.backsOff() && !yields(bean.method(), beans, !models.isEmpty())) {
                    BeanDefinition expected = new RootBeanDefinition();
                    expected.setPrimary(bean.method().isAnnotated(Primary.class.getName()));
                    models.add(expected);
                }
            }
            return new ConditionOutcome(
                    isUnambiguous(models),
                    "the store needs one EmbeddingModel, or a primary one, and there are " + models.size());
        }

        private static boolean yields(MethodMetadata method, ConfigurableListableBeanFactory beans, boolean anyModel) {
            var condition = method.getAnnotations().get(ConditionalOnMissingBean.class);
            if (!condition.isPresent()) {
                return false;
            }
            String[] named = condition.getStringArray("value");
            String type = named.length > 0 ? named[0] : method.getReturnTypeName();
            ClassLoader loader = beans.getBeanClassLoader();
            return type.equals(EmbeddingModel.class.getName())
                    ? anyModel
                    : ClassUtils.isPresent(type, loader)
                            && !names(beans, ClassUtils.resolveClassName(type, loader))
                                    .isEmpty();
        }
    }

    static List<String> names(ConfigurableListableBeanFactory beans, Class<?> type) {
        return List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false));
    }

    /** Returns the models that could be injected without a qualifier. */
    static List<BeanDefinition> models(ConfigurableListableBeanFactory beans) {
        List<BeanDefinition> models = new ArrayList<>();
        for (String name : names(beans, EmbeddingModel.class)) {
            try {
                BeanDefinition model = beans.getMergedBeanDefinition(name);
                if (model.isAutowireCandidate()
                        && !(model instanceof AbstractBeanDefinition known && !known.isDefaultCandidate())) {
                    models.add(model);
                }
            } catch (NoSuchBeanDefinitionException e) {
                // It was registered as an instance.
                models.add(new RootBeanDefinition());
            }
        }
        return models;
    }

    static boolean isUnambiguous(List<BeanDefinition> models) {
        return models.size() == 1
                || models.stream().filter(BeanDefinition::isPrimary).count() == 1
                || models.stream()
                                .filter(Predicate.not(BeanDefinition::isFallback))
                                .count()
                        == 1;
    }
}
