// With no validator, Swagger UI contacts nobody.
SwaggerUIBundle({ url: "openapi.json", dom_id: "#docs", validatorUrl: null });
