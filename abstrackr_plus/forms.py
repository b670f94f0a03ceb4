from django.forms.renderers import TemplatesSetting


class Renderer(TemplatesSetting):
    """Makes `{{ form }}` and `{{ field.as_field_group }}` fit the stylesheet."""

    form_template_name = "partials/form.html"
    field_template_name = "partials/field.html"
