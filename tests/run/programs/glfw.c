// A GLFW program that fills its window with green and a red corner: glfw [desktop].
#define GLFW_INCLUDE_ES3
#include <GLFW/glfw3.h>

int main(int count, char **words) {
    (void)words;
    if (!glfwInit())
        return 3;
    if (count == 1) {
        glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
        glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
        glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    }
    GLFWwindow *window = glfwCreateWindow(96, 64, "test", NULL, NULL);
    if (window)
        glfwMakeContextCurrent(window);
    for (int frame = 0; window && frame < 2; frame++) {
        int width, height;
        glfwGetFramebufferSize(window, &width, &height);
        glClearColor(0, 1, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, height - 8, 8, 8);
        glClearColor(1, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glDisable(GL_SCISSOR_TEST);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
    glfwTerminate();
    return window ? 0 : 4;
}
