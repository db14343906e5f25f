package dev.himada.springai;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.springai.HimadaVectorStoreTest.SeededModel;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.ai.embedding.EmbeddingModel;
import org.springframework.ai.vectorstore.SimpleVectorStore;
import org.springframework.ai.vectorstore.VectorStore;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Starts applications with other starters on the class path. The names of these sort before Himada's. */
class AutoConfigurationTest {
    @TempDir
    Path jar;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {}

    @AutoConfiguration
    static class Advice {
        @Bean
        @ConditionalOnBean(VectorStore.class)
        String advice(VectorStore store) {
            return store.getName();
        }
    }

    @AutoConfiguration
    @ConditionalOnProperty(name = "model", matchIfMissing = true)
    static class AutoModel {
        @Bean
        @ConditionalOnMissingBean
        EmbeddingModel autoModel() {
            return new SeededModel();
        }
    }

    @AutoConfiguration
    static class DoubtfulModel {
        @Bean
        @ConditionalOnProperty("doubtful")
        EmbeddingModel doubtfulModel() {
            return new SeededModel();
        }
    }

    @AutoConfiguration
    @ConditionalOnClass(name = "missing.Driver")
    @Import(DatabaseBeans.class)
    static class Database {}

    static class DatabaseBeans {
        @Bean
        SimpleVectorStore vectorStore(EmbeddingModel model) {
            return SimpleVectorStore.builder(model).build();
        }
    }

    private ApplicationContextRunner application(Class<?>... starters) throws IOException {
        Files.write(
                Files.createDirectories(jar.resolve("META-INF/spring"))
                        .resolve(AutoConfiguration.class.getName() + ".imports"),
                Stream.of(starters).map(Class::getName).toList());
        return new ApplicationContextRunner()
                .withClassLoader(new URLClassLoader(
                        new URL[] {jar.toUri().toURL()}, getClass().getClassLoader()))
                .withUserConfiguration(Application.class);
    }

    private static ApplicationContextRunner withModel(ApplicationContextRunner runner, String name) {
        return runner.withBean(
                name, SeededModel.class, SeededModel::new, model -> model.setPrimary(name.equals("primary")));
    }

    private static void supplies(ApplicationContextRunner runner) {
        runner.run(context -> assertThat(context).getBean(VectorStore.class).isInstanceOf(HimadaVectorStore.class));
    }

    private static void backsOff(ApplicationContextRunner runner) {
        runner.run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(VectorStore.class));
    }

    @Test
    void itDoesNotStandInForAStoreThatBacksOff() throws IOException {
        ApplicationContextRunner runner = application(AutoModel.class, Database.class);
        backsOff(runner);
        supplies(runner.withPropertyValues("spring.ai.vectorstore.type=himada"));
        supplies(runner.withPropertyValues("spring.autoconfigure.exclude=" + Database.class.getName()));
        backsOff(withModel(new ApplicationContextRunner(), "one")
                .withConfiguration(AutoConfigurations.of(HimadaVectorStoreAutoConfiguration.class, Database.class)));
    }

    @Test
    void beansThatAreConditionalOnAStoreSeeIt() throws IOException {
        ApplicationContextRunner runner = application(Advice.class, AutoModel.class);
        runner.run(context -> assertThat(context).hasBean("advice"));
        withModel(runner, "own").run(context -> assertThat(context).hasBean("advice"));
        backsOff(runner.withPropertyValues("model=false"));
    }

    @Test
    void itNeedsOneModelOrAPrimaryOne() throws IOException {
        ApplicationContextRunner runner = application(Advice.class);
        backsOff(runner);
        backsOff(withModel(withModel(runner, "one"), "two"));
        supplies(withModel(withModel(runner, "one"), "primary"));
    }

    @Test
    void aWrongForecastOfTheModelsIsCorrected() throws IOException {
        ApplicationContextRunner runner = application(DoubtfulModel.class);
        backsOff(runner);
        supplies(withModel(runner, "own"));
    }

    @Test
    void anAspectMayAdviseTheStore() throws IOException {
        List<String> advised = new ArrayList<>();
        NameMatchMethodPointcutAdvisor advisor = new NameMatchMethodPointcutAdvisor((MethodInterceptor) call -> {
            advised.add(call.getMethod().getName());
            return call.proceed();
        });
        advisor.setMappedName("similaritySearch");
        application(AutoModel.class)
                .withBean(Advisor.class, () -> advisor, bean -> bean.setRole(BeanDefinition.ROLE_INFRASTRUCTURE))
                .run(context -> assertThat(
                                context.getBean(HimadaVectorStore.class).similaritySearch("query"))
                        .isEmpty());
        assertThat(advised).containsExactly("similaritySearch");
    }
}
