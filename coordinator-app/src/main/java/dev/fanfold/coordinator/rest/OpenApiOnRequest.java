package dev.fanfold.coordinator.rest;

import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.stereotype.Component;

/**
 * Leaves springdoc's beans until the OpenAPI document is first asked for. Some of them work by registering themselves
 * elsewhere, so the controller that serves the document depends on them all.
 */
@Component
class OpenApiOnRequest implements BeanFactoryPostProcessor {
    private static final String CONTROLLER = "openApiResource";

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
        if (!beans.containsBeanDefinition(CONTROLLER)) {
            return;
        }
        List<String> deferred = new ArrayList<>();
        for (String name : beans.getBeanDefinitionNames()) {
            BeanDefinition bean = beans.getBeanDefinition(name);
            String factory = bean.getFactoryBeanName();
            if (factory != null && factory.startsWith("org.springdoc.")) {
                bean.setLazyInit(true);
                deferred.add(name);
            }
        }
        deferred.remove(CONTROLLER);
        beans.getBeanDefinition(CONTROLLER).setDependsOn(deferred.toArray(String[]::new));
    }
}
