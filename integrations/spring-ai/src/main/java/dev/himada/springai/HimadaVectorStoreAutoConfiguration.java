package dev.himada.springai;

import dev.himada.AdaptiveEngine;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.vectorstore.VectorStore;
import org.springframework.ai.vectorstore.observation.VectorStoreObservationConvention;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigureOrder;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.Ordered;

/**
 * Supplies a {@link HimadaVectorStore} to an application that has one {@link EmbeddingModel}, or a primary one. It backs off if the
 * application has a store, if {@code spring.ai.vectorstore.type} names another, or if that is unset and another store's
 * auto-configuration is on the class path.
 */
@AutoConfiguration
@AutoConfigureOrder(Ordered.HIGHEST_PRECEDENCE)
@ConditionalOnClass(VectorStore.class)
@ConditionalOnProperty(name = StoreConditions.TYPE, havingValue = "himada", matchIfMissing = true)
@Conditional(StoreConditions.NoOtherStarter.class)
public class HimadaVectorStoreAutoConfiguration {
    private static final String BEAN = "vectorStore";

    HimadaVectorStoreAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean(VectorStore.class)
    @Conditional(StoreConditions.OneModelExpected.class)
    static HimadaVectorStore vectorStore(
            EmbeddingModel model,
            ObjectProvider<AdaptiveEngine> engine,
            ObjectProvider<ObservationRegistry> registry,
            ObjectProvider<VectorStoreObservationConvention> convention) {
        HimadaVectorStore.Builder builder = HimadaVectorStore.builder(model);
        engine.ifUnique(builder::engine);
        registry.ifUnique(builder::observationRegistry);
        convention.ifAvailable(builder::customObservationConvention);
        return builder.build();
    }

    /**
     * The store must be declared before the configurations that are conditional on it, and so before those that declare models. That
     * takes a forecast, which this corrects once every bean is known.
     */
    @Bean
    static BeanFactoryPostProcessor himadaVectorStoreCorrection() {
        return beans -> {
            BeanDefinitionRegistry registry = (BeanDefinitionRegistry) beans;
            boolean declared = registry.containsBeanDefinition(BEAN)
                    && HimadaVectorStoreAutoConfiguration.class
                            .getName()
                            .equals(registry.getBeanDefinition(BEAN).getBeanClassName());
            boolean wanted = StoreConditions.isUnambiguous(StoreConditions.models(beans))
                    && StoreConditions.names(beans, VectorStore.class).equals(declared ? List.of(BEAN) : List.of());
            if (declared && !wanted) {
                registry.removeBeanDefinition(BEAN);
            } else if (wanted && !registry.isBeanNameInUse(BEAN)) {
                RootBeanDefinition store = new RootBeanDefinition(HimadaVectorStoreAutoConfiguration.class);
                store.setUniqueFactoryMethodName(BEAN);
                store.setAutowireMode(AbstractBeanDefinition.AUTOWIRE_CONSTRUCTOR);
                registry.registerBeanDefinition(BEAN, store);
            }
        };
    }
}
